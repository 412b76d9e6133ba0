"""Shot: the options for a picture or a video, which `render` and `play` share."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from robots.crowd.crowd import Crowd
from robots.props.prop import Prop
from robots.replay.replay import Replay
from viewer.commands.options import OUTPUT, Number
from viewer.commands.terminal import say
from viewer.commands.view_options import CameraOptions
from viewer.output.frames import check_output
from viewer.output.recording import record
from viewer.world.camera import Camera
from viewer.world.framing import frame_from_all_sides, frame_from_top, frame_items, ground_camera, orbiting
from viewer.world.look import Look
from viewer.world.world import Item

Command = Callable[..., None]


@dataclass(frozen=True)
class Shot:
    output: Path | None
    duration: float | None
    fps: float
    camera: str
    orbit_period: float
    transparent: bool
    size: tuple[int, int]
    quality: str
    camera_options: CameraOptions
    look: Look

    def first_camera(self, subject: Crowd | Replay, props: Sequence[Prop]) -> Camera:
        if self.camera == "ground":
            return self.camera_options.applied_to(ground_camera(subject, props))
        frame = {"overview": frame_items, "top": frame_from_top, "orbit": frame_from_all_sides}[self.camera]
        return self.camera_options.applied_to(frame([subject, *props], self.size, self.camera_options.fov))

    def write(self, subject: Crowd | Replay, props: Sequence[Prop], speed: float = 1, **timing: Any) -> None:
        """`timing` goes to `record`."""
        assert self.output is not None
        items: list[Item] = [subject, *props]
        first = self.first_camera(subject, props)
        written = record(
            items,
            self.output,
            fps=self.fps,
            speed=speed,
            camera=orbiting(first, self.orbit_period * speed) if self.camera == "orbit" else first,
            size=self.size,
            quality=self.quality,
            transparent=self.transparent,
            progress=True,
            look=self.look,
            **timing,
        )
        say(f"Wrote {written}" + (f" to {files[-1]}" if len(files := written.files) > 1 else ""))


def shot_options(needs_output: bool, usual_duration: str) -> Callable[[Command], Command]:
    """Adds the options, and hands them to the command as `shot`. Put it below `view_options` and `picture_options`."""

    def decorate(command: Command) -> Command:
        @click.option(
            "-o",
            "--output",
            type=OUTPUT,
            required=needs_output,
            help="A .png, .gif or .mp4; or frames, as shot_%04d.png.",
        )
        @click.option(
            "--duration", type=Number(0, 1e6), help=f"Seconds.  [default: {usual_duration}; a still for a plain .png]"
        )
        @click.option("--fps", type=Number(0.01, 1000), default=30, help="The video's frames a second.")
        @click.option(
            "--camera",
            type=click.Choice(["overview", "top", "ground", "orbit"]),
            default="overview",
            help="See all, look straight down, stand among them, or circle the target.",
        )
        @click.option("--orbit-period", type=Number(0.1, 1e6), default=30, help="Seconds for one circle.")
        @click.option("--transparent", is_flag=True, help="Leave out ground and sky (PNG only).")
        @functools.wraps(command)
        def with_shot(**options: Any) -> None:
            shot = Shot(**{field.name: options.pop(field.name) for field in fields(Shot)})
            if shot.output:  # before loading, which may take many seconds
                check_output(shot.output, shot.size, shot.fps, shot.transparent)
            command(shot=shot, **options)

        return with_shot

    return decorate
