"""`viewer.record`: a crowd in a file."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from robots.crowd.arguments import number
from robots.geometry.arrays import Image
from viewer.output.files import OutputError
from viewer.output.frames import frame_writer
from viewer.output.offscreen import Offscreen, checked_size
from viewer.world.camera import Camera
from viewer.world.framing import frame_items
from viewer.world.look import Look
from viewer.world.world import OnFrame, Shown, World


def record(
    crowd: Shown,
    path: str | os.PathLike[str],
    *,
    duration: float,
    fps: float = 30,
    camera: Camera | Callable[[float], Camera] | None = None,
    on_frame: OnFrame | None = None,
    size: tuple[int, int] = (1280, 720),
    start: float = 0.0,
    quality: str = "auto",
    transparent: bool = False,
    progress: bool = False,
    look: Look | None = None,
) -> None:
    """Advance the crowds in exact steps and write a .mp4, a .gif or numbered .png files. `duration=0` is a still.

    `crowd` is a crowd, a prop, or a list of them. For each frame `on_frame(crowd, 1 / fps)` runs, the picture is taken,
    and the crowds advance. The frames before `start` are simulated but not drawn, so a range equals the same frames of
    a whole run. `camera` may be a function of the seconds since frame 0, such as a CameraPath; with none, everything is
    framed as it is then. Raises OSError if the file cannot be written, and leaves any earlier file of that name as it
    was.
    """
    from tqdm import tqdm

    world = World(crowd)
    size, fps = checked_size(size), number(fps, "fps", low=0.01, high=1000)
    frames = frame_range(number(start, "start", high=1e7), number(duration, "duration", high=1e7), fps)
    writer = frame_writer(Path(path), size, fps, frames if duration else None, transparent)
    with (
        Offscreen(crowd, size, quality, scenery=not transparent, look=look, progress=progress) as screen,
        writer as write,
        tqdm(total=frames.stop, unit="frame", disable=not progress or frames.stop == 1, leave=False) as bar,
    ):
        # A picture is fetched only once the next has been started, so the GPU draws while the host steps and encodes.
        under_way: Callable[[], Image] | None = None
        try:
            for frame in range(frames.stop):
                if on_frame:
                    on_frame(crowd, 1 / fps)
                camera = frame_items(world.items, size) if camera is None else camera
                if frame in frames:
                    started = screen._render_later(camera(frame / fps) if callable(camera) else camera)
                    previous, under_way = under_way, None  # if it is lost, the next must not take its number
                    if previous:
                        write(previous())
                    under_way = started
                world.advance(1 / fps)
                bar.update()
        except BaseException:
            if under_way:  # numbered files keep every frame that was drawn, also when a callback raises
                with suppress(OutputError):
                    write(under_way())
            raise
        if under_way:
            write(under_way())


def frame_range(start: float, duration: float, fps: float) -> range:
    """Both ends are rounded to frames, so ranges that meet in time meet in frames. It holds at least one."""
    first = int(start * fps + 0.5 + 1e-6)
    return range(first, max(int((start + duration) * fps + 0.5 + 1e-6), first + 1))
