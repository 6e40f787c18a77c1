"""The named call models, and the invention of a call from them."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from fiveshot.core.settings import Settings
from fiveshot.simulation.calls import FILTER_OCTAVES, Call, Syllable
from fiveshot.simulation.chance import Range, happens, log_normal, log_uniform, uniform, weighted

MOST_HARMONICS = 400


class CallModel(Settings):
    """The ranges from which one kind of syllable is drawn."""

    share: float
    centre_harmonic: Range
    """The filter's centre as a multiple of the pitch."""
    rolloff_db: Range
    """The fall per octave along the harmonics."""
    contour_octaves: Range
    jitter_octaves: Range
    noisiness: Range
    bandwidth_octaves: Range


CALL_MODELS = {
    # A tone or sweep with weak overtones: songbirds, bats, whale upcalls.
    "whistle": CallModel(
        share=0.36,
        centre_harmonic=(1, 1.01),
        rolloff_db=(10, 50),
        contour_octaves=(0.02, 0.45),
        jitter_octaves=(0.001, 0.03),
        noisiness=(0.003, 0.3),
        bandwidth_octaves=(0.5, 3),
    ),
    # Many harmonics under formants: mammals, ducks, finches, toadfish.
    "stack": CallModel(
        share=0.34,
        centre_harmonic=(1, 9),
        rolloff_db=(0, 8),
        contour_octaves=(0.01, 0.35),
        jitter_octaves=(0.002, 0.08),
        noisiness=(0.01, 1),
        bandwidth_octaves=(0.4, 3),
    ),
    # A band of noise: hisses, screeches, barks.
    "rasp": CallModel(
        share=0.18,
        centre_harmonic=(1, 6),
        rolloff_db=(0, 6),
        contour_octaves=(0.02, 0.4),
        jitter_octaves=(0.02, 0.2),
        noisiness=(1, 20),
        bandwidth_octaves=(0.12, 2),
    ),
    # Clicks that ring a resonance: grunts, croaks, insects.
    "pulses": CallModel(
        share=0.12,
        centre_harmonic=(10, 120),
        rolloff_db=(0, 1),
        contour_octaves=(0.02, 0.3),
        jitter_octaves=(0.005, 0.2),
        noisiness=(0.02, 0.6),
        bandwidth_octaves=(0.15, 1.5),
    ),
}


class SpeciesSettings(Settings):
    models: dict[str, CallModel] = CALL_MODELS
    phrase_probability: float = 0.3
    phrase_syllables: Range = (2, 9)
    trill_probability: float = 0.45
    phrase_duty: Range = (0.3, 0.95)
    sweep_probability: float = 0.35
    vibrato_probability: float = 0.2
    tremolo_probability: float = 0.2
    modulation_cycles: Range = (2, 16)
    decay_probability: float = 0.35
    decay_db: Range = (5, 30)
    envelope_db: Range = (0, 6)
    formant_db: Range = (0, 8)
    edge_share: Range = (0.03, 0.45)


def invent_call(
    rng: Generator, seconds: float, centre_hz: float, settings: SpeciesSettings
) -> Call:
    """A new kind of call, about this long and centred near this frequency."""
    if not happens(rng, settings.phrase_probability):
        return Call((invent_syllable(rng, seconds, centre_hz, settings),))
    count = round(log_uniform(rng, settings.phrase_syllables))
    duty = uniform(rng, settings.phrase_duty)
    slot = seconds / (count - 1 + duty)

    def part(scale: float, hz: float) -> Syllable:
        syllable = invent_syllable(rng, slot * scale * duty, hz, settings)
        return replace(syllable, pause_seconds=slot * scale * (1 - duty))

    if happens(rng, settings.trill_probability):
        return Call((part(1, centre_hz),) * count, is_trill=True)
    syllables = [part(log_normal(rng, 0.4), centre_hz)]
    while len(syllables) < count:
        is_repeat = happens(rng, 0.5)
        syllables.append(
            syllables[-1]
            if is_repeat
            else part(log_normal(rng, 0.4), centre_hz * log_normal(rng, 0.2))
        )
    return Call(tuple(syllables)).lasting(seconds)


def invent_syllable(
    rng: Generator, seconds: float, centre_hz: float, settings: SpeciesSettings
) -> Syllable:
    model = settings.models[weighted(rng, {k: m.share for k, m in settings.models.items()})]
    depth = log_uniform(rng, model.contour_octaves)
    contour = depth * rng.standard_normal(rng.integers(2, 8))
    if happens(rng, settings.sweep_probability):
        contour = 0.3 * contour + depth * rng.normal(0, 1.5) * np.linspace(-1, 1, len(contour))
    envelope = uniform(rng, settings.envelope_db) * rng.standard_normal(rng.integers(3, 8))
    if happens(rng, settings.decay_probability):
        envelope -= np.linspace(0, uniform(rng, settings.decay_db), len(envelope))
    octaves_up = np.log2(np.arange(1, MOST_HARMONICS + 1))
    harmonics = -uniform(rng, model.rolloff_db) * octaves_up + rng.normal(0, 3, MOST_HARMONICS)
    skirt = -12 * np.log2(1 + (FILTER_OCTAVES / log_uniform(rng, model.bandwidth_octaves)) ** 2)
    formants = uniform(rng, settings.formant_db) * rng.standard_normal(len(FILTER_OCTAVES))

    def modulation(probability: float, strength: float) -> tuple[float, float]:
        return log_uniform(rng, settings.modulation_cycles), strength * happens(rng, probability)

    return Syllable(
        seconds=seconds,
        pause_seconds=0,
        # At least three cycles, or a pulse train could be silent.
        pitch_hz=max(centre_hz / log_uniform(rng, model.centre_harmonic), 3 / seconds),
        contour_octaves=contour - contour.mean(),
        vibrato=modulation(settings.vibrato_probability, log_uniform(rng, (0.01, 0.2))),
        jitter_octaves=log_uniform(rng, model.jitter_octaves),
        harmonics_db=harmonics,
        noisiness=log_uniform(rng, model.noisiness),
        envelope_db=envelope,
        edges=(log_uniform(rng, settings.edge_share), log_uniform(rng, settings.edge_share)),
        tremolo=modulation(settings.tremolo_probability, uniform(rng, (0.3, 1))),
        centre_hz=centre_hz,
        filter_db=skirt + formants,
    )
