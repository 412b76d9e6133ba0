"""`viewer.show`: a crowd in a window."""

from collections.abc import Callable
from typing import Any

from robots.crowd.crowd import Crowd
from viewer.gl.context import require_display
from viewer.world.camera import Camera, checked_camera
from viewer.world.world import OnFrame

OnKey = Callable[[Any, str, bool], None]


def show(
    crowd: Crowd, on_frame: OnFrame | None = None, *, on_key: OnKey | None = None, camera: Camera | None = None
) -> None:
    """Open a window on the crowd, and return when it is closed. It may be called again afterwards.

    `on_frame(crowd, seconds)` runs before each `advance`, inside an ImGui frame; `seconds` is simulated, so it is 0
    while paused. `on_key(crowd, key, pressed)` gets a key's name, such as "space" or "a". An exception from either
    closes the window and reaches the caller.
    """
    camera = None if camera is None else checked_camera(camera)
    require_display()
    from viewer.ui.app import run_viewer

    run_viewer(crowd, None, camera=camera, on_frame=on_frame, on_key=on_key)
