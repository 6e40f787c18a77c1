"""Sets the front end and the encoder from a few of the shots."""

from contextlib import ExitStack
from dataclasses import replace

import torch

from fiveshot.audio.source import opened
from fiveshot.core.arrays import Integers
from fiveshot.detection.examples import Examples
from fiveshot.methods.adaptive.detection.encoding import Tuning, cut_templates
from fiveshot.methods.adaptive.detection.quiet import quiet_limits
from fiveshot.methods.adaptive.detection.selection import choose
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.front_end.levels import Levels
from fiveshot.methods.adaptive.front_end.scale import HeardShots, choose_scale, frame_seconds_for

# The scale and the templates come from this many shots, whose recordings stay open meanwhile.
SAMPLE_SHOTS = 12


class ShotSample:
    """A few shots, in recordings that `stack` closes. `lender` gives the scale and the profile."""

    def __init__(
        self,
        examples: Examples,
        bands: BandSettings,
        stack: ExitStack,
        lender: Tuning | None = None,
    ) -> None:
        self._bands, self._lender, self.parts = bands, lender, choose(examples, SAMPLE_SHOTS, 0)
        sounds = [(part, stack.enter_context(opened(part.marked.source))) for part in self.parts]
        if lender:
            self._scale = lender.scale
        else:
            frame_seconds = frame_seconds_for(examples.shot_seconds, bands)
            shots = [
                HeardShots(audio, part.shots, part.is_clip(audio, frame_seconds, bands))
                for part, audio in sounds
            ]
            self._scale = choose_scale(shots, frame_seconds, examples.band_hz, bands)
        self.spans: list[tuple[Levels, Integers]] = []
        """Each part's levels, and the (first, last) frames of its shots."""
        for part, audio in sounds:
            levels = part.levels(audio, self._scale, bands)
            self.spans.append((levels, levels.spans(part.shots)))

    def tuning(self, quiet_spreads: float, device: torch.device) -> Tuning:
        templates = cut_templates(self.spans, device)
        if self._lender:
            templates = replace(templates, profile=self._lender.templates.profile)
        peaks = templates.peaks
        limits = quiet_limits(peaks.cpu().numpy(), self._scale, self._bands, quiet_spreads)
        return Tuning(self._scale, templates, peaks.new_tensor(limits))
