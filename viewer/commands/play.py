"""`robot-crowd play`: tracks as people who walk, or rollouts on their robot, in the window or in a file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

import robots
from robots.formats.loading import bundled_path
from robots.replay.reading.reading import COLUMNS
from robots.replay.replay import PERSON_HEIGHT, Replay, ReplayView
from robots.replay.rollouts import QUATERNION_ORDERS, Rollouts
from viewer.commands.options import (
    CONTEXT,
    INPUT,
    INPUTS,
    Number,
    figure_options,
    is_given,
    load_character,
    picture_options,
    track_options,
)
from viewer.commands.shot import Shot, shot_options
from viewer.commands.terminal import complain
from viewer.commands.view_options import ANY, CameraOptions, numbers, view_options
from viewer.gl.context import has_display
from viewer.output.frames import names_a_still
from viewer.ui.showing import opened_window
from viewer.world.replay_spec import WALL_HEIGHT, ReplaySpec
from viewer.world.world import World

_ONLY_FOR_FILES = ("duration", "fps", "orbit_period", "transparent", "legend")
_ONLY_FOR_TRACKS = {  # and why rollouts have no use for each
    "unit": "they are in radians and metres",
    "columns": "their columns go by the joints' names or order",
    "height": "robots keep their true size",
}
_RANGE = numbers("LOW,HIGH", "a low value and a higher one, such as 0,1.5", *[(-1e30, 1e30)] * 2)
_EXTENT = numbers("L,R,B,T", "left, right, bottom and top in metres, such as 0,20,-5,5", *[ANY] * 4)


@click.command(context_settings=CONTEXT)
@click.argument("file", type=INPUT)
@track_options
@click.option(
    "--quaternion",
    type=click.Choice(list(QUATERNION_ORDERS), case_sensitive=False),
    default="wxyz",
    help="The order of the root's rotation in rollouts.",
)
@click.option(
    "--color",
    help='speed, id, a column, none, or a colour such as orange or "#ff8000".  [default: speed; for rollouts, none]',
)
@click.option("--color-range", **_RANGE, help="The ends of the colour bar.  [default: fitted]")
@click.option("--trails", type=Number(0, 1e6), default=0, help="Seconds of trail behind each.")
@click.option("--walls", type=INPUT, metavar="FILE", help="A WKT plan or a mesh, in metres.  [default: the file's own]")
@click.option("--wall-height", type=Number(0, 1000), default=WALL_HEIGHT, help="In metres.")
@click.option("--no-walls", is_flag=True, help="Leave the walls out.")
@click.option("--image", type=INPUT, metavar="FILE", help="A picture to lay on the ground.")
@click.option("--extent", **_EXTENT, help="The picture's left, right, bottom and top in the plan, in metres.")
@click.option("--prop", "prop_files", **INPUTS, multiple=True, metavar="FILE", help="A mesh to draw as it is.")
@click.option(
    "--character",
    **INPUTS,
    multiple=True,
    metavar="FILE",
    help="The rollouts' robot, or a character with a walk; repeat it to add clip files.  [default: pedestrian]",
)
@figure_options
@click.option("--height", type=Number(0.001, 1000), default=PERSON_HEIGHT, help="A walker's height in metres.")
@picture_options
@view_options
@shot_options(needs_output=False, usual_duration="to the end")
@click.option(
    "--start", type=float, metavar="NUMBER", help="In the data's time.  [default: its start; for a still, its middle]"
)
@click.option("--speed", type=Number(0.001, 10_000), default=1, help="The data's seconds in each second shown.")
@click.option("--legend/--no-legend", default=True, help="The clock and the colour bar in a file.")
def play(shot: Shot, start: float | None, speed: float, legend: bool, **options: Any) -> None:
    """Show tracks as people who walk, or rollouts on their robot: in the window, or with -o in a picture or a video.

    Tracks are a CSV or another text table, Juelich text or HDF5, JuPedSim's SQLite, Vadere's .traj, or SUMO's FCD.
    Rollouts are .npy, .npz or CSV, and need the robot's URDF or MJCF file as --character.
    --start and --duration are the data's seconds, and such a range equals the same frames of a whole run.
    """
    if not shot.output and (name := next(filter(is_given, _ONLY_FOR_FILES), None)):
        hint = ", or give the data's own rate as --data-fps" * (name == "fps")
        raise click.UsageError(f"--{name.replace('_', '-')} is for writing a file; add -o{hint}.")
    spec = _spec(**options)
    try:
        replay, items, warnings = spec.build()
    except robots.LoadError as error:
        if COLUMNS in str(error) and not (spec.is_rollouts or spec.columns or is_given("character")):
            raise robots.LoadError(f"{error}. If these are rollouts, give their robot as --character") from None
        raise
    for warning in warnings:
        complain(f"Warning: {warning}")
    props = World(items).props
    if shot.output and (shot.duration == 0 or (shot.duration is None and names_a_still(shot.output))):
        replay.seek(_middle(replay) if start is None else _within(replay, start, start))
        shot.write(replay, props, duration=0, legend=legend)
    elif shot.output:
        # Frames count from the data's start, so that those of several jobs fit together.
        start = replay.start if start is None else start
        end = max(replay.end, start) if shot.duration is None else start + shot.duration
        start = _within(replay, start, end)
        if end - replay.start > 1e7:
            raise click.ClickException(f"the data spans {end - replay.start:,.0f} s; are its times really seconds?")
        shot.write(replay, props, speed, start=start - replay.start, duration=max(end - start, 1e-9), legend=legend)
    elif not has_display():
        raise click.ClickException("there is no display to open a window on; add -o run.mp4 to write a video instead")
    else:
        replay.seek(replay.start if start is None else _within(replay, start, replay.end))
        is_camera_given = shot.camera_options != CameraOptions() or shot.camera != "overview"
        camera = shot.first_camera(replay, props) if is_camera_given else None
        size = shot.size if is_given("size") else None
        with opened_window(items, spec, size=size, quality=shot.quality, camera=camera, look=shot.look) as window:
            window.state.pacing.time_scale = speed
            window.run(lambda: None)


def _spec(
    character: tuple[Path, ...],
    hide: tuple[str, ...],
    tint: tuple[str, ...],
    retarget: bool,
    bone_map: dict[str, str],
    image: Path | None,
    extent: tuple[float, ...] | None,
    prop_files: tuple[Path, ...],
    data_fps: float | None,
    wall_height: float,
    no_walls: bool,
    **replay_options: Any,
) -> ReplaySpec:
    if (ends := replay_options["color_range"]) and ends[0] >= ends[1]:
        raise click.UsageError("--color-range needs a low value and then a higher one.")
    if (image is None) != (extent is None):
        raise click.UsageError("--image and --extent go together: the extent says where in the plan the picture lies.")
    props = [robots.Prop.load(path) for path in prop_files]
    if image and extent:
        try:
            props.append(robots.Prop.image(image, extent))
        except ValueError as error:
            raise click.ClickException(str(error)) from error
    spec = ReplaySpec(fps=data_fps, wall_height=0 if no_walls else wall_height, props=tuple(props), **replay_options)
    if character or not spec.is_rollouts:
        files = character or (bundled_path("pedestrian"),)
        figure = load_character(files, hide, tint, bone_map or (retarget and bool(character)))
        spec = replace(spec, rig=figure.rig, figure=figure)
    if spec.is_rollouts and (name := next(filter(is_given, _ONLY_FOR_TRACKS), None)):
        reason = _ONLY_FOR_TRACKS[name]
        raise click.UsageError(f"--{name} is for tracks, and {spec.file.name} holds rollouts; {reason}.")
    if is_given("quaternion") and not spec.is_rollouts:
        advice = "" if spec.rig and spec.rig.articulation else ", since --character gives no URDF or MJCF robot"
        raise click.UsageError(f"--quaternion is for rollouts, and {spec.file.name} is read as tracks{advice}.")
    return spec


def _middle(replay: Replay) -> float:
    """The median of the rows' times. Unlike the midpoint, it never falls in a gap when nobody is there."""
    if isinstance(rollouts := ReplayView(replay).recording, Rollouts):
        return (len(rollouts.qpos) - 1) // 2 / rollouts.fps
    return float(np.quantile(ReplayView(replay).rows.times, 0.5, method="lower"))


def _within(replay: Replay, start: float, end: float) -> float:
    """The start of the part of a range that has data."""
    if not (start <= replay.end + 1e-6 and end >= replay.start - 1e-6):
        times = f"{replay.start:.13g} to {replay.end:.13g} s"
        raise click.ClickException(f"--start {start:.13g} is outside the data, which runs from {times}")
    return max(start, replay.start)
