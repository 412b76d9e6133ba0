"""`Crowd.place` and `Crowd.play_animation` for kernels, which give them one robot at a time.

A controller that works out a move in a kernel need not store it for the crowd to check and copy. These commands do
what the methods do: they pass held robots by, glide, and are reported to the observers. They check no value.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from robots.compiled import inlined
from robots.crowd.crowd import Crowd
from robots.crowd.placement import Placement, Steps, move_row, turn_row
from robots.crowd.playback import RUN, Command, Playback, Sample, differs, mix_row, note_run, play_row
from robots.crowd.table import list_marked, row_count
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices, Mask

# A kernel with several jobs does each for this many robots before the next. Short loops let the processor work on
# several robots at once, and so few rows stay in its cache from one loop to the next.
BATCH = 2048


class Commands(NamedTuple):
    """A kernel may read the columns of the robots in its range, and changes them by the functions below."""

    placement: Placement
    playback: Playback
    scale: Floats
    color: Floats
    held: Mask
    durations: Floats
    now: float
    stepping: bool
    steps: Steps
    first: int  # the id of the robot in row 0 of these columns
    placed: Mask
    played: Mask
    ended: Array  # by row, the run that `play` ended; empty if the crowd does not keep those
    due: Indices  # for the kernel's own use: a fast loop writes 1 or 0 for `list_due`


@contextmanager
def commanding(
    crowd: Crowd,
    rows: slice | None = None,
    *,
    moves: bool = True,
    recolors: bool = False,
    mixes: Sequence[int] | None = None,
) -> Iterator[Commands]:
    """Commands for these rows, or for all.

    `moves` is false for a kernel that only turns robots, and `recolors` true for one that calls `recolor`. One that
    calls `mix` passes a list as `mixes`, which by the end has the clips that it mixed.
    """
    rows, clock = rows or slice(0, len(crowd)), crowd._clock
    if not 0 <= rows.start <= rows.stop <= len(crowd):
        raise IndexError(f"ids {rows.start} to {rows.stop - 1} are out of range; the crowd has {len(crowd)} robots")
    (placed, played), due = np.zeros((2, row_count(rows)), bool), np.empty(row_count(rows), np.uint16)
    steps = crowd._glide_steps(clock.stepping and moves, clock.stepping)
    placement, playback = crowd._placement.writable, crowd._playback.writable
    if row_count(rows) < len(crowd):
        placement = Placement._make(column[rows] for column in placement)
        playback = Playback._make(column[rows] for column in playback)
    color = crowd._appearance.writable.color[rows]
    columns = placement, playback, crowd.scales[rows], color, crowd.held[rows], CrowdView(crowd).durations
    ended = crowd._history.scratch(len(crowd), clock.time)[: 0 if mixes is not None else row_count(rows)]
    with crowd._observers.changing():
        try:
            yield Commands(*columns, clock.time, clock.stepping, steps, rows.start, placed, played, ended, due)
        finally:
            if placed.any():
                crowd._glided_in = steps
                for observer in crowd._observers:
                    observer.placed(rows, placed, moves, False)
            for observer in crowd._observers if recolors else ():
                observer.restyled(rows, True, False)
            if played.any():
                if len(ended):
                    runs = ended.view(f"V{RUN.itemsize}")[played].view(RUN)
                    runs["robot"] += rows.start
                    crowd._history.add(runs, len(crowd))
                for observer in crowd._observers:
                    observer.played(rows, played)
                    if mixes:
                        observer.fading_from(mixes)


@inlined
def list_due(start: int, stop: int, commands: Commands) -> int:
    """Replace a batch's marks in `due` by a list of the marked rows, counted from `start`. Returns where it ends.

    A loop over these has no branch to guess wrongly, so the processor fetches many scattered rows at once.
    """
    return list_marked(commands.due[start:stop], 0, commands.due, start)


@inlined
def obeys(commands: Commands, robot: int) -> bool:
    return not (commands.stepping & commands.held[robot])


@inlined
def place(commands: Commands, robot: int, to: tuple[float, float, float], heading: float) -> None:
    move(commands, robot, to)
    turn(commands, robot, heading)


@inlined
def move(commands: Commands, robot: int, to: tuple[float, float, float]) -> None:
    if obeys(commands, robot):
        commands.placed[robot] |= move_row(commands.placement, robot, to, commands.steps, commands.stepping)


@inlined
def turn(commands: Commands, robot: int, heading: float) -> None:
    if obeys(commands, robot):
        commands.placed[robot] |= turn_row(commands.placement, robot, heading, commands.steps, commands.stepping)


@inlined
def recolor(commands: Commands, robot: int, to: tuple[float, float, float]) -> None:
    if obeys(commands, robot):
        commands.color[robot, 0], commands.color[robot, 1], commands.color[robot, 2] = to


@inlined
def play(commands: Commands, robot: int, command: Command, speed: float, start: float) -> None:
    if obeys(commands, robot) and differs(commands.playback, robot, command, speed):
        if len(commands.ended) and not commands.played[robot]:
            note_run(commands.playback, robot, commands.now, commands.ended[robot], False)
        play_row(commands.playback, robot, command, speed, start, commands.now, commands.durations)
        commands.played[robot] = True


@inlined
def mix(commands: Commands, robot: int, first: Sample, second: Sample, third: Sample) -> None:
    if obeys(commands, robot):
        changed = mix_row(commands.playback, robot, first, second, third, commands.now)
        commands.played[robot] |= changed
