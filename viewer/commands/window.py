"""`robot-crowd` with no command: open the window."""

import gc
from typing import Any

import click

from viewer.commands.options import CONTEXT, count_option, crowd_options, is_given, make_spec, prop_option
from viewer.commands.view_options import CameraOptions, view_options
from viewer.ui.showing import run_window, splash_window
from viewer.world.framing import frame_items
from viewer.world.look import Look
from viewer.world.world import Item


@click.command(context_settings=CONTEXT)
@count_option
@crowd_options
@prop_option
@view_options
@click.version_option(package_name="robot-crowd")
def window(
    count: int, size: tuple[int, int], quality: str, camera_options: CameraOptions, look: Look, **crowd: Any
) -> None:
    """Open a window on a crowd of CHARACTER: a glTF, FBX, Collada, .x, URDF or MJCF file, or a kit's folder. With
    none, the bundled robot. The word `pedestrian` stands for the bundled human figure. A CLIP_FILE adds its clips,
    and may be BVH motion capture.

    \b
    Other commands, each with its own --help:
      robot-crowd render -o crowd.png   a picture or a video; needs no display
      robot-crowd play run.csv          recorded tracks, as people who walk
      robot-crowd play qpos.npy         rollouts of a URDF or MJCF robot
      robot-crowd stress                frame time against the number of robots
      robot-crowd inspect FILE          what a file holds
    """
    # Start-up makes half a million objects and frees few, so garbage collection would only slow it, by a sixth.
    gc.disable()
    try:
        spec = make_spec(count, **crowd)
        # Without --size, the window follows the display's scale: on HiDPI, the panel would fill 1280x720 pixels.
        with splash_window(size if is_given("size") else None, file_drops=True) as splash:
            items: list[Item] = [spec.build(), *spec.props]
            camera = None
            if camera_options != CameraOptions():
                camera = camera_options.applied_to(frame_items(items, size, camera_options.fov))
            run_window(items, spec, splash=splash, quality=quality, camera=camera, look=look, on_shown=gc.enable)
    finally:
        gc.enable()
