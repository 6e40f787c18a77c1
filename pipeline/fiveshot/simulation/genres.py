"""The kinds of scene that the detector is trained on, each a departure from the ordinary one."""

from fiveshot.simulation.calls import Variation
from fiveshot.simulation.noise import NoiseSettings
from fiveshot.simulation.scenes import SceneSettings
from fiveshot.simulation.species import CallModel, SpeciesSettings
from fiveshot.simulation.voices import VoiceSettings

WINGBEAT = CallModel(
    share=1,
    centre_harmonic=(1, 2.5),
    rolloff_db=(0, 12),
    contour_octaves=(0.01, 0.1),
    jitter_octaves=(0.004, 0.04),
    noisiness=(0.003, 0.1),
    bandwidth_octaves=(1, 4),
)

GENRES = {
    "ordinary": SceneSettings(),
    # One syllable of a stereotyped song, among others that are much like it.
    "song": SceneSettings(
        call_samples=(600, 6000),
        voices=VoiceSettings(
            song_probability=1,
            song_syllables=(3, 10),
            song_variation=(0.06, 0.3),
            look_alike_variation=(0.8, 3),
            alone_probability=0.7,
        ),
    ),
    # Calls of a few dozen samples, often in dense trains: clicks, knocks and grunts.
    "brief": SceneSettings(
        call_samples=(24, 300),
        voices=VoiceSettings(
            species=SpeciesSettings(phrase_probability=0, decay_probability=0.6),
            level_db=(10, 40),
            faintest_db=7,
            length_variation=(0.02, 0.3),
            bout_calls=(2, 25),
            gap_variation=(0.3, 1.3),
            song_probability=0.03,
        ),
    ),
    # One label for all that an animal says, or for every syllable of a varied song.
    "varied": SceneSettings(
        call_samples=(600, 9000),
        voices=VoiceSettings(
            repertoire_probability=0.85,
            further_kinds=(2, 10),
            kind_lengths=(0.3, 3.5),
            switch_probability=(0.15, 1),
            call_variation=(0.3, 1.3),
            length_variation=(0.15, 0.9),
            bout_calls=(3, 16),
            gap_lengths=(0.15, 2.5),
            song_probability=0,
            alone_probability=0.45,
            same_band_probability=0.15,
            look_alike_probability=0,
        ),
    ),
    # A rare call among many others, with long stretches that lack it.
    "rare": SceneSettings(
        call_samples=(500, 6000),
        absent_probability=0.5,
        voices=VoiceSettings(
            centre_share=(0.1, 0.6),
            repertoire_probability=0.05,
            bout_variation=(0.25, 1),
            length_variation=(0.02, 0.25),
            bout_calls=(1, 4),
            gap_lengths=(2, 10),
            rest_lengths=(4, 16),
            song_probability=0,
            alone_probability=0,
            neighbours=(3, 9),
            neighbour_rest_lengths=(3, 30),
            same_band_probability=0.65,
            passer_by_probability=0.9,
        ),
    ),
    # Long phrases, whose syllables are briefer than a frame.
    "long": SceneSettings(
        call_samples=(9000, 24_000),
        voices=VoiceSettings(
            species=SpeciesSettings(phrase_probability=0.75, phrase_syllables=(4, 24)),
            centre_share=(0.1, 0.6),
            level_db=(5, 36),
            faintest_db=2,
            length_variation=(0.1, 0.6),
            gap_lengths=(0.4, 6),
            song_probability=0,
            neighbours=(1, 4),
            neighbour_lengths=(0.05, 2),
        ),
        masked_db=-3,
    ),
    # Faint tones of any length under knocks, which fill most of the time: insects in flight.
    "drone": SceneSettings(
        call_samples=(8000, 24_000),
        masked_db=-15,
        voices=VoiceSettings(
            species=SpeciesSettings(
                models={"wingbeat": WINGBEAT},
                phrase_probability=0,
                sweep_probability=0.1,
                decay_probability=0.05,
                tremolo_probability=0.4,
                envelope_db=(2, 7),
                edge_share=(0.01, 0.15),
            ),
            variation=Variation(pitch_octaves=0.08, contour_octaves=0.04),
            centre_share=(0.06, 0.4),
            level_db=(-1, 20),
            faintest_db=-2,
            bout_level_db=(2, 6),
            fade_db=(0.1, 1),
            length_variation=(0.5, 1.2),
            repertoire_probability=0,
            gap_lengths=(0.15, 1.5),
            rest_lengths=(0.5, 6),
            song_probability=0,
            alone_probability=0.2,
            neighbours=(1, 3),
            neighbour_lengths=(0.03, 0.8),
            neighbour_rest_lengths=(3, 25),
            look_alike_probability=0,
        ),
        noise=NoiseSettings(
            knock_probability=0.9,
            knocks_per_length=(0.3, 8),
            knock_lengths=(0.001, 0.02),
            knock_db=(8, 35),
            gust_db=(-20, 2),
            gust_swing_db=(2, 13),
            gust_lengths=(0.06, 2),
            chorus_probability=0.1,
            echo_probability=0,
        ),
        margin_lengths=(0.01, 0.1),
    ),
}
