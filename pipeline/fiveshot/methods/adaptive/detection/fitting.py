"""Fits the heads to encoded examples: a first look at their surroundings, then a refinement."""

from dataclasses import replace

import torch
from torch import Tensor

from fiveshot.core.arrays import Floats
from fiveshot.core.intervals import lengths
from fiveshot.core.thinning import even_middles
from fiveshot.methods.adaptive.detection.hearing import Hearing, SupportSettings
from fiveshot.methods.adaptive.detection.marking import LIKELY, read_marking
from fiveshot.methods.adaptive.detection.proposals import Proposals
from fiveshot.methods.adaptive.detection.surroundings import Surroundings
from fiveshot.methods.adaptive.detection.target import Fit, Learnt
from fiveshot.methods.adaptive.network.frame_encoder import Frames
from fiveshot.methods.adaptive.network.locator import AdaptiveNetwork
from fiveshot.methods.adaptive.network.support import Support, event_frames
from fiveshot.methods.adaptive.network.templates import Templates

MOST_FRAMES_A_SHOT = 96


def fit_heads(
    network: AdaptiveNetwork,
    heard: Hearing,
    is_complete: bool,
    earlier: Learnt | None,
    settings: SupportSettings,
) -> Learnt:
    templates = heard.encoder.tuning.templates
    support, presence = _known(heard, is_complete, earlier, settings)
    density = earlier.density if earlier else 1
    if heard.around:
        around = Surroundings.join(heard.around)
        sample = around.sample(settings.unlabelled_frames)
        unlabelled = Frames.join([support.unlabelled, around.stretch[sample]])
        support = replace(support, unlabelled=unlabelled)
        seen, events = _first_look(network, support, templates, around)
        if not is_complete:
            is_gap, is_complete = read_marking(
                around, events, heard.shot_features, settings.marking
            )
            if is_complete or is_gap.any():
                heard.negatives.add(around.stretch[is_gap])
                is_complete &= not earlier or earlier.fit.support.is_complete
                support = replace(
                    support, negatives=heard.negatives.frames, is_complete=is_complete
                )
                seen, events = _first_look(network, support, templates, around)
        presence = torch.cat([presence, presence.new_tensor(seen[sample])])
        likely_frames = lengths(events.spans[events.scores > LIKELY]).sum()
        density = float(max(likely_frames, around.is_shot.sum()) / len(seen))

    kept = torch.from_numpy(even_middles(len(presence), settings.unlabelled_frames))
    support, presence = replace(support, unlabelled=support.unlabelled[kept]), presence[kept]
    fit = Fit(support, network.fit(support, templates), network.refine(support, presence))
    rivals = presence.new_tensor(heard.rival_features)
    if earlier:
        rivals = torch.cat([earlier.rival_features, rivals])
    rivals = rivals[even_middles(len(rivals), settings.negatives)]
    return Learnt(heard.encoder.tuning, fit, presence, rivals, density)


def _first_look(
    network: AdaptiveNetwork, support: Support, templates: Templates, around: Surroundings
) -> tuple[Floats, Proposals]:
    """The presence at each frame of the surroundings, and their events."""
    fit = Fit(support, network.fit(support, templates), network.unrefined())
    presence, extents = fit.locate(network, around.stretch)
    return presence, Proposals.of(presence, extents).survivors()


def _known(
    heard: Hearing, is_complete: bool, earlier: Learnt | None, settings: SupportSettings
) -> tuple[Support, Tensor]:
    """The new examples with all that was known, and the presence at its unlabelled frames."""
    nothing, device = heard.negatives.frames[:0], heard.encoder.device
    counts = torch.tensor([len(shot) for shot in heard.shots], dtype=torch.long, device=device)
    _, extents, shot = event_frames(torch.stack([0 * counts, counts], dim=1))
    positives, unlabelled = Frames.join([nothing, *heard.shots]), nothing
    presence = extents.new_zeros(0)
    if earlier:
        before = earlier.fit.support
        positives = Frames.join([before.positives, positives])
        extents = torch.cat([before.extents, extents])
        shot = torch.cat([before.shot, shot + before.shot.max() + 1])
        heard.negatives.add(before.negatives)
        is_complete &= before.is_complete
        unlabelled, presence = before.unlabelled, earlier.presence
    # A shot far longer than the others is thinned, and then all are if there are many.
    steps = (extents.sum(1) / MOST_FRAMES_A_SHOT).ceil().long()
    is_new = torch.arange(len(shot), device=device) >= len(shot) - counts.sum()
    kept = (~is_new | (extents[:, 0].long() % steps == 0)).nonzero()[:, 0]
    kept = kept[even_middles(len(kept), settings.positive_frames)]
    support = Support(
        positives[kept], extents[kept], shot[kept], heard.negatives.frames, unlabelled, is_complete
    )
    return support, presence
