"""The chain of meshes for a rig, each with the size on screen up to which it looks like the full one."""

import threading
from collections.abc import Generator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from viewer.gl.device import Device
from viewer.gl.resources import Resources
from viewer.render.geometry import Geometry
from viewer.render.impostors.plan import CELLS, MOST_CELLS
from viewer.render.lod.judge import Judge
from viewer.render.lod.poses import telling_moments
from viewer.render.lod.simplify import Simplified, Simplifier
from viewer.render.meshes import GpuMesh
from viewer.render.turntable import Turntable

_FEWEST_TRIANGLES = 80
_MOST_TRIANGLES = 60_000
_STEP = 0.66  # of the level before
# A heavy mesh gives way to the next before it is this dense, whatever the judges say, or a cloud of specks would stall.
_LIGHT, _MOST_TRIANGLES_A_PIXEL = 4000, 30
_POSES = 4  # in which each level is judged
_ERROR_PIXELS = 1.2  # of the simplifier's own estimate; it decides for a robot too large for the judges' pictures

# Impostors are baked from a mesh that will do for a robot this many pixels across. A coarser one gives light and dark
# parts the wrong shares of a picture, which changes its brightness.
SOURCE_PIXELS = 2.5 * CELLS[0]
_IMPOSTOR_PIXELS = 16, MOST_CELLS * CELLS[0]  # the least and the most across, at which an impostor takes over
# How far a robot usually is from the nearest picture that was baked: seconds, and radians of heading and elevation.
_USUALLY_LATE, _USUALLY_AROUND, _USUALLY_ABOVE = 0.017, 0.13, 0.15
# The share of pixels: without multisampling, where a mesh is itself jagged and shimmers as it moves; and with it.
_MOST_WRONG_IN_IMPOSTORS = 0.17, 0.07


@dataclass(frozen=True, eq=False)
class Level:
    geometry: Geometry
    size: float  # pixels a metre below which it will do


@dataclass(frozen=True, eq=False)
class Levels:
    simplified: tuple[Level, ...]  # finest first; sizes fall
    area: float  # square metres that the full mesh covers, averaged over views
    crude: tuple[Geometry, ...]  # too poor to be seen, but quick: for impostors whose pages would take minutes
    # Pixels a metre below which an impostor will do: without multisampling, and with it.
    impostor_sizes: tuple[float, ...]


class Step(NamedTuple):
    share: float  # of the work that is done
    needs: Future[Simplified | None] | None  # what the next step would have to wait for


_LEVELS: WeakKeyDictionary[Rig, Levels] = WeakKeyDictionary()


def make_levels(rig: Rig, device: Device, full: GpuMesh, turntable: Turntable) -> Generator[Step, None, Levels]:
    """Make them a step at a time, once a rig for all its renderers. The steps draw, since pictures judge a level.

    Meshes are simplified on another thread, which stops when this generator is closed.
    """
    if rig in _LEVELS:
        return _LEVELS[rig]
    yield Step(0.0, None)  # a window shows its first frame before any work begins
    targets = _targets(full.geometry.triangle_count)
    results: list[Future[Simplified | None]] = [Future() for _ in targets]
    with closing(Resources()) as trials, ExitStack() as stack:
        for result in results:
            stack.callback(result.cancel)
        # An executor's thread would keep the program from ending until its mesh was done.
        threading.Thread(
            target=_simplify, args=(rig, full.geometry, targets, results), name="simplifier", daemon=True
        ).start()
        judges = []
        for k, moment in enumerate((telling_moments(rig, _POSES) * _POSES)[:_POSES]):
            judges.append(Judge(rig, turntable, full, moment, heading=k * np.pi / 2 / _POSES))
            yield Step(0.0, None)  # a dense mesh takes a while to draw
        area = float(np.median([judge.area for judge in judges]))
        trial, levels = GpuMesh(device, trials, full.geometry), Levels((), area, (), (np.inf, np.inf))
        count = full.geometry.triangle_count
        for done, result in enumerate(results if area > 0 else [], 1):
            yield Step(done / (len(results) + 1), result)
            if (simplified := result.result()) is None:
                break
            if (geometry := simplified.geometry).triangle_count > 0.85 * count:
                continue
            # In pixels a metre: where the mesh before this one would be too dense.
            size = (count / _MOST_TRIANGLES_A_PIXEL / area) ** 0.5 if count > _LIGHT else 0.0
            count = geometry.triangle_count
            if len(levels.crude) < 2:  # one poor mesh may be followed by a better one, but after two none will be
                trial.replace(geometry)
                size = max(size, _size_for(trial, simplified.error, judges))
            if size:
                finer = (level for level in levels.simplified if level.size > size)
                levels = replace(levels, simplified=(*finer, Level(geometry, size)), crude=())
            else:
                levels = replace(levels, crude=(*levels.crude, geometry))
        diameter = rig_bounds(rig).diameter
        good = [level.geometry for level in levels.simplified if level.size * diameter > SOURCE_PIXELS]
        trial.replace(good[-1] if good else full.geometry)
        return _LEVELS.setdefault(rig, replace(levels, impostor_sizes=_impostor_sizes(trial, judges, diameter)))


def _size_for(mesh: GpuMesh, error: float, judges: list[Judge]) -> float:
    """The pixels a metre up to which a mesh will do in every pose, or 0. Beyond the judges' sizes, `error` decides."""
    size = np.inf
    for judge in judges:
        size = size and min(size, judge.size_for(mesh, size))
    return size if size < np.inf else max(_ERROR_PIXELS / max(error, 1e-9), min(judge.largest for judge in judges))


def _impostor_sizes(mesh: GpuMesh, judges: list[Judge], diameter: float) -> tuple[float, ...]:
    """An impostor shows the nearest baked moment and view. That suits a plain, round figure best."""
    sizes, shares = np.linspace(*_IMPOSTOR_PIXELS, 24) / diameter, []
    for k, judge in enumerate(judges):
        off = _USUALLY_LATE, _USUALLY_AROUND * (-1) ** (k // 2), _USUALLY_ABOVE * (-1) ** k
        shares.append(judge.wrong_as_impostor(mesh, off, sizes))
    wrong = np.maximum.accumulate(np.mean(shares, axis=0))
    return tuple(float(sizes[wrong <= most].max(initial=sizes[0])) for most in _MOST_WRONG_IN_IMPOSTORS)


def _targets(count: int) -> list[int]:
    """The numbers of triangles to aim for, falling."""
    targets = [min(int(count * _STEP), _MOST_TRIANGLES)]
    while targets[-1] >= _FEWEST_TRIANGLES:
        targets.append(int(targets[-1] * (_STEP if targets[-1] < 4000 else _STEP**2)))
    return targets[:-1]


def _simplify(rig: Rig, full: Geometry, targets: list[int], results: list[Future[Simplified | None]]) -> None:
    simplifier = None
    for target, result in zip(targets, results, strict=True):
        if not result.set_running_or_notify_cancel():
            return
        try:
            simplifier = simplifier or Simplifier(rig, full)
            result.set_result(simplifier.reduce(target))
        except Exception as error:  # noqa: BLE001 - the future raises it again
            result.set_exception(error)
            return
