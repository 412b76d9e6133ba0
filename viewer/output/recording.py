"""`viewer.record`: a crowd in a file."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from robots.crowd.arguments import number
from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Image
from viewer.output.files import OutputError
from viewer.output.frames import frame_writer, names_a_still
from viewer.output.legend import Legend, with_cards
from viewer.output.notebook import Recording
from viewer.output.offscreen import Offscreen, checked_size
from viewer.world.camera import Camera
from viewer.world.framing import frame_items
from viewer.world.look import Look
from viewer.world.world import OnFrame, Shown, World


def record(
    crowd: Shown,
    path: str | os.PathLike[str],
    *,
    duration: float | None = None,
    fps: float = 30,
    camera: Camera | Callable[[float], Camera] | None = None,
    on_frame: OnFrame | None = None,
    size: tuple[int, int] = (1280, 720),
    start: float = 0.0,
    quality: str = "auto",
    transparent: bool = False,
    progress: bool = False,
    look: Look | None = None,
    speed: float = 1,
    legend: bool = True,
) -> Recording:
    """Advance the crowds in exact steps and write a .mp4, a .gif or numbered .png files. `duration=0` is a still.

    `crowd` is a crowd, a prop, a replay or a list of them. For each frame `on_frame(crowd, speed / fps)` runs, the
    picture is taken, and they advance. The frames before `start` are simulated but not drawn, so a range equals the
    same frames of a whole run. `camera` may be a function of the seconds since frame 0, such as a CameraPath; with
    none, everything is framed as it is then. All these seconds are simulated ones.

    A replay goes on from its own time, with no `duration` to its end, and has a `legend`: a clock and a colour bar.
    The result serves as a path, and shows in a notebook. Raises OSError if the file cannot be written, and leaves any
    earlier file of that name as it was.
    """
    from tqdm import tqdm

    world, file = World(crowd), Path(path)
    size, fps = checked_size(size), number(fps, "fps", low=0.01, high=1000)
    rate, start = fps / number(speed, "speed", low=1e-3, high=1e4), number(start, "start", high=1e7)
    duration = number(_to_the_end(world, file, start, rate) if duration is None else duration, "duration", high=1e7)
    frames, overlay = frame_range(start, duration, rate), Legend(size)
    writer = frame_writer(file, size, fps, frames if duration else None, transparent)
    # A replay's picture follows from its time alone, so it can leap to the start.
    steps = range(frames.stop) if on_frame or any(isinstance(item, Crowd) for item in world.items) else frames

    def begin(camera: Camera) -> Callable[[], Image]:
        finish, cards = screen._render_later(camera), overlay.cards(world.replays if legend else [])
        return lambda: with_cards(finish(), cards)

    with (
        Offscreen(crowd, size, quality, scenery=not transparent, look=look, progress=progress) as screen,
        writer as write,
        tqdm(total=len(steps), unit="frame", disable=not progress or len(steps) == 1, leave=False) as bar,
    ):
        # A picture is fetched only once the next has been started, so the GPU draws while the host steps and encodes.
        under_way: Callable[[], Image] | None = None
        try:
            if steps.start:
                world.advance(steps.start / rate)
            for frame in steps:
                if on_frame:
                    on_frame(crowd, 1 / rate)
                camera = frame_items(world.items, size) if camera is None else camera
                if frame in frames:
                    started = begin(camera(frame / rate) if callable(camera) else camera)
                    # If writing fails, the handler below must not save the next picture under this one's number.
                    previous, under_way = under_way, None
                    if previous:
                        write(previous())
                    under_way = started
                world.advance(1 / rate)
                bar.update()
        except BaseException:
            if under_way:  # numbered files keep every frame that was drawn, also when a callback raises
                with suppress(OutputError):
                    write(under_way())
            raise
        if under_way:
            write(under_way())
    return Recording(file, frames if duration and file.suffix.lower() == ".png" else None)


def _to_the_end(world: World, file: Path, start: float, rate: float) -> float:
    if not world.replays:
        raise TypeError("record needs a duration, in seconds, unless it is given a Replay")
    if names_a_still(file):
        return 0.0
    left = max(replay.end - replay.time for replay in world.replays) - start
    if left < 1 / rate and (start or any(replay.time > replay.start for replay in world.replays)):
        raise ValueError("the replay has no time left to record; go back with replay.seek(replay.start)")
    return max(left, 1 / rate)


def frame_range(start: float, duration: float, fps: float) -> range:
    """Both ends are rounded to frames, so ranges that meet in time meet in frames. It holds at least one."""
    first = int(start * fps + 0.5 + 1e-6)
    return range(first, max(int((start + duration) * fps + 0.5 + 1e-6), first + 1))
