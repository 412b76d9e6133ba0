"""Warnings about clips that are read rightly but will look wrong: keyed late, or off the floor."""

from collections.abc import Collection

import numpy as np

from robots.character.bounds import outline_of
from robots.character.rig import Rig
from robots.character.roles import ordinary_gaits
from robots.formats.errors import RETARGET_ADVICE, quoted
from robots.formats.model import Model

_LONGEST_LEAD_IN = 0.2  # seconds; exporters often start a frame or two after 0
_OFF_THE_FLOOR = 0.03  # of the character's height


def warn_of_late_keys(model: Model) -> None:
    """Such a clip is not trimmed: every format says that it holds, and clips may share one timeline."""
    for clip in model.clips:
        if (lead_in := clip.lead_in()) > max(_LONGEST_LEAD_IN, 0.1 * clip.duration):
            which = f"clip {quoted(clip.name)}" if clip.name else "its clip"
            model.warn(
                f"{which} is keyed from {lead_in:.3g} s, so it holds still for that long in every loop of "
                f"{clip.duration:.3g} s; export it with its first key at 0"
            )


def warn_of_gaits_off_the_floor(model: Model, rig: Rig, added: Collection[str]) -> None:
    """`added` are the clips of other files. The floor is under the rest pose, or else at y = 0."""
    fitted = {name for each in rig.bone_maps for name in each.clips}
    if not (gaits := [names[0] for names in ordinary_gaits(rig).values() if names and names[0] not in fitted]):
        return
    rest = outline_of(rig, rig.skeleton.rest_trs)[:, 1]
    gaps = {}
    for name in gaits:
        poses = rig.animations.baked[rig.animations.index(name)].poses
        levels = outline_of(rig, poses[:: 1 + len(poses) // 48])[..., 1]
        lowest = levels.min(1)
        gap = min((float(np.clip(floor, lowest.min(), lowest.max()) - floor) for floor in (rest.min(), 0)), key=abs)
        upright = abs(np.ptp(levels) - np.ptp(rest)) < 0.25 * np.ptp(rest)  # or else the rest pose shows no floor
        if upright and abs(gap) > _OFF_THE_FLOOR * np.ptp(rest):
            gaps[name] = gap
    for name, gap in gaps.items():
        if name in added or len(gaps) < len(gaits):  # if all its own clips float, it is a thing that hovers
            where, legs = ("above", "longer") if gap > 0 else ("below", "shorter")
            model.warn(
                f"clip {quoted(name)} keeps the feet {abs(gap):.2g} m {where} the floor, as if it was made for {legs} "
                f"legs; {RETARGET_ADVICE if name in added else 'export it from this character'}"
            )
