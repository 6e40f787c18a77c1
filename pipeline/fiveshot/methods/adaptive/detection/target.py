"""What the adaptive detector learns of a sound, to and from the plain data of a `Target`."""

from dataclasses import asdict, dataclass

import numpy as np
import torch
from torch import Tensor

from fiveshot.core.arrays import Floats
from fiveshot.core.tensor_file import Tensors, below, prefixed
from fiveshot.detection.method import Target
from fiveshot.methods.adaptive.detection.encoding import ShotEncoder
from fiveshot.methods.adaptive.detection.features import describe
from fiveshot.methods.adaptive.detection.support import Fit
from fiveshot.methods.adaptive.front_end.bands import Scale
from fiveshot.methods.adaptive.network.frame_encoder import Frames
from fiveshot.methods.adaptive.network.locator import AdaptiveNetwork, Head, Support


@dataclass(frozen=True)
class Learnt:
    scale: Scale
    encoder: ShotEncoder
    fit: Fit

    def as_target(self, shot_seconds: Floats) -> Target:
        support, heads = self.fit.support, self.fit.heads
        groups = {
            "support.": {"reach": support.reach, "shot": support.shot},
            "positives.": vars(support.positives),
            "negatives.": vars(support.negatives),
            **{f"head{number}.": vars(head) for number, head in enumerate(heads)},
        }
        tensors: Tensors = {"profile": self.encoder.profile}
        for prefix, group in groups.items():
            tensors |= prefixed(prefix, {name: t.cpu().numpy() for name, t in group.items()})
        values = {
            "scale": asdict(self.scale),
            "peak": self.encoder.peak,
            "density": self.fit.density,
            "heads": len(heads),
        }
        ends = support.shot.bincount().cumsum(0).cpu().numpy()
        features = describe(support.positives, np.column_stack([np.r_[0, ends[:-1]], ends]))
        return Target(shot_seconds, self.scale.band_hz, values, tensors, features)

    @classmethod
    def of(cls, target: Target, network: AdaptiveNetwork) -> "Learnt":
        values = target.values
        encoder = ShotEncoder(network.encoder, values["peak"], target.tensors["profile"])

        def group(prefix: str) -> dict[str, Tensor]:
            arrays = below(prefix, target.tensors).items()
            return {name: torch.tensor(array, device=encoder.device) for name, array in arrays}

        positives, negatives = Frames(**group("positives.")), Frames(**group("negatives."))
        marks = group("support.")
        support = Support(positives, marks["reach"], marks["shot"], negatives)
        heads = [Head(**group(f"head{number}.")) for number in range(values["heads"])]
        return cls(Scale(**values["scale"]), encoder, Fit(heads, support, values["density"]))
