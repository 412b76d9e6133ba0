"""AnimationKey blocks, and how long their ticks are."""

from dataclasses import dataclass

import numpy as np

from robots.formats import limits
from robots.formats.directx.blocks import Block, Cursor
from robots.formats.directx.mirroring import mirror_matrices, mirror_quaternions, mirror_vectors
from robots.formats.errors import LoadError
from robots.formats.model import Model
from robots.formats.numbers import require_key_times
from robots.geometry.arrays import Floats
from robots.geometry.transforms import (
    ROTATION,
    SCALE,
    TRANSLATION,
    decompose,
    from_column_major,
    inverse,
    unit_quaternions,
)

_ROTATION, _SCALE, _POSITION = 0, 1, 2
_WIDTHS = {_ROTATION: 4, _SCALE: 3, _POSITION: 3, 3: 16, 4: 16}  # matrix keys are 3 by the manual, and 4 in practice
_DIRECTX_RATE, _FRAME_RATE = 4800.0, 25.0


@dataclass
class Keys:
    ticks: Floats  # (K,)
    channels: dict[str, Floats]  # (K, D) right-handed values, by TrsTrack's field


def read_keys(block: Block) -> Keys | None:
    cursor = Cursor(block)
    kind = cursor.take(1, "the type of key")[0]
    if (width := _WIDTHS.get(kind)) is None:
        raise LoadError(f"{block.where}: key type {kind:g} is not rotation (0), scale (1), position (2) or matrix (4)")
    rows = cursor.rows(2 + width, "keys")
    limits.require_at_most(len(rows), limits.BAKED_POSES, "keys", block.where)
    if (wrong := np.flatnonzero(rows[:, 1] != width)).size:
        raise LoadError(f"{block.where}: key {wrong[0]:,} has {rows[wrong[0], 1]:g} values, but its type has {width}")
    cursor.finish("the last key")
    return Keys(require_key_times(rows[:, 0], block.where), _channels(kind, rows[:, 2:])) if len(rows) else None


def _channels(kind: int, values: Floats) -> dict[str, Floats]:
    if kind == _ROTATION:
        # A key is w, x, y, z, and turns the opposite way to the matrix that it stands for.
        return {"rotation": mirror_quaternions(unit_quaternions(inverse(values[:, [1, 2, 3, 0]])))}
    if kind == _SCALE:
        return {"scale": values.copy()}
    if kind == _POSITION:
        return {"translation": mirror_vectors(values)}
    trs = decompose(mirror_matrices(from_column_major(values)))
    return {"translation": trs[:, TRANSLATION], "rotation": trs[:, ROTATION], "scale": trs[:, SCALE]}


def tick_rates(root: Block, ticks: list[Floats], model: Model) -> dict[Block, float]:
    """Ticks a second for each Animation: the last rate stated before it, or else the first in the file."""
    blocks = [block for block in root.descendants() if block.kind in ("animation", "animtickspersecond")]
    stated = {block: _stated_rate(block) for block in blocks if block.kind != "animation"}
    rate = next(filter(None, stated.values()), None) or _guessed_rate(ticks, model)
    rates = {}
    for block in blocks:
        rates[block] = rate = stated.get(block) or rate
    return rates


def _stated_rate(block: Block) -> float:
    """0 states nothing."""
    rate = float(Cursor(block).take(1, "the rate")[0])
    if rate and rate < 1e-3:
        raise LoadError(f"{block.where}: there cannot be {rate:g} ticks a second")
    return rate


def _guessed_rate(ticks: list[Floats], model: Model) -> float:
    """Ticks are frames if at DirectX's rate keys would come over 120 a second, or all end within a thirtieth."""
    gaps = np.concatenate([np.zeros(0), *map(np.diff, ticks)])
    if not gaps.any():
        return _DIRECTX_RATE
    if np.median(gaps[gaps > 0]) >= _DIRECTX_RATE / 120 and max(times[-1] for times in ticks) >= _DIRECTX_RATE / 30:
        model.ignore(f"there is no AnimTicksPerSecond, so DirectX's {_DIRECTX_RATE:,.0f} is used")
        return _DIRECTX_RATE
    model.warn(
        f"there is no AnimTicksPerSecond, so keys are taken as frames at {_FRAME_RATE:g} a second; "
        "if clips play at the wrong speed, add a line like `AnimTicksPerSecond { 30; }`"
    )
    return _FRAME_RATE
