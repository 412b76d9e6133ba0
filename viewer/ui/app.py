"""Opening the viewer's window, and closing all that it holds."""

from contextlib import ExitStack, closing
from typing import Any

from robots.crowd.crowd import Crowd
from viewer.gl.context import open_window
from viewer.gl.errors import GraphicsError
from viewer.ui.showing import OnKey
from viewer.world.camera import Camera
from viewer.world.scene_spec import SceneSpec
from viewer.world.world import OnFrame


def run_viewer(
    crowd: Crowd,
    recipe: SceneSpec | None,
    *,
    size: tuple[int, int] = (1280, 720),
    quality: str = "auto",
    camera: Camera | None = None,
    on_frame: OnFrame | None = None,
    on_key: OnKey | None = None,
) -> None:
    with ExitStack() as stack:
        options = {"caption": "robot-crowd", "resizable": True, "vsync": True, "file_drops": recipe is not None}
        window = stack.enter_context(closing(open_window(width=size[0], height=size[1], **options)))
        # These import OpenGL and ImGui, which need a context and libX11.
        from viewer.ui.stage import Stage

        try:
            from viewer.ui.panels.layout import covered_points
            from viewer.ui.viewer import Viewer
        except ImportError as error:
            raise GraphicsError(f"the panel cannot be loaded ({error}); install imgui-bundle and libX11") from error

        stage = stack.enter_context(
            closing(Stage(crowd, recipe, picture_size(window), quality, camera, covered_points() * window.scale))
        )
        stack.enter_context(closing(Viewer(window, stage, on_frame, on_key))).run()


def picture_size(window: Any) -> tuple[int, int]:
    width, height = window.get_framebuffer_size()
    return max(width, 1), max(height, 1)
