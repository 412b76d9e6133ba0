"""`viewer.show`: opening the window, and closing all that it holds."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

from viewer.gl.context import open_window, require_display
from viewer.gl.errors import GraphicsError
from viewer.world.camera import Camera, checked_camera
from viewer.world.look import Look, checked_look
from viewer.world.replay_spec import ReplaySpec
from viewer.world.scene_spec import SceneSpec
from viewer.world.world import OnFrame, Shown, World

if TYPE_CHECKING:
    from viewer.ui.gui import Gui
    from viewer.ui.window import Window

_POINTS = (1280, 720)


def show(
    crowd: Shown,
    on_frame: OnFrame | None = None,
    *,
    on_key: Callable[[Any, str, bool], None] | None = None,
    camera: Camera | None = None,
    look: Look | None = None,
) -> None:
    """Open a window on a crowd, a prop or a list of them, and return when it is closed. It may be called again.

    `on_frame(crowd, seconds)` runs before each `advance`, inside an ImGui frame; `seconds` is simulated, so it is 0
    while paused. `on_key(crowd, key, pressed)` gets a key's name, such as "space" or "a". Both get the object that was
    passed, and may add to a list or remove from it. An exception from either closes the window and reaches the caller.
    """
    World(crowd)  # a mistake is reported before a window flashes up, and also where there is no display
    for name, callback in (("on_frame", on_frame), ("on_key", on_key)):
        if callback is not None and not callable(callback):
            raise TypeError(f"{name} must be a function, not a {type(callback).__name__}; things to show go in a list")
    camera = None if camera is None else checked_camera(camera)
    run_window(crowd, camera=camera, look=checked_look(look), on_frame=on_frame, on_key=on_key)


def open_sized_window(pixels: tuple[int, int] | None, **options: Any) -> Any:
    native = open_window(width=_POINTS[0], height=_POINTS[1], visible=pixels is None, **options)
    if pixels:
        from viewer.ui.workarounds import set_size_in_pixels

        set_size_in_pixels(native, pixels)
        native.set_visible()
    return native


@contextmanager
def splash_window(size: tuple[int, int] | None, file_drops: bool) -> Iterator[tuple[Any, "Gui"]]:
    """The pyglet window and its ImGui context, which say that the program is starting until a frame is drawn."""
    require_display()
    options = {"caption": "robot-crowd", "resizable": True, "vsync": True, "file_drops": file_drops}
    with closing(open_sized_window(size, **options)) as native:
        # OpenGL and ImGui need a context and libX11, so `import viewer` must not load them.
        import_module("viewer.gl.opengl")  # it configures PyOpenGL, so it must come before ImGui's renderer
        try:
            from viewer.ui.gui import Gui
            from viewer.ui.window import show_splash
        except ImportError as error:
            raise GraphicsError(f"the panel cannot be loaded ({error}); install imgui-bundle and libX11") from error

        with closing(Gui(native)) as gui:
            try:
                show_splash(native, gui)
                yield native, gui
            finally:
                native.switch_to()  # what is freed belongs to this window's context, whichever is current


def run_window(
    shown: Shown,
    spec: SceneSpec | ReplaySpec | None = None,
    *,
    on_shown: Callable[[], None] = lambda: None,
    **options: Any,
) -> None:
    """`on_shown` is called once the first frame is on screen. The rest goes to `opened_window`."""
    with opened_window(shown, spec, **options) as window:
        window.run(on_shown)


@contextmanager
def opened_window(
    shown: Shown,
    spec: SceneSpec | ReplaySpec | None = None,
    *,
    size: tuple[int, int] | None = None,
    quality: str = "auto",
    camera: Camera | None = None,
    look: Look | None = None,
    on_frame: OnFrame | None = None,
    on_key: Callable[[Any, str, bool], None] | None = None,
    script_keeps_time: bool = False,
    splash: tuple[Any, "Gui"] | None = None,
) -> Iterator["Window"]:
    """With the `spec` that made the crowd or the replay, the panel can make it again, and files can be opened.

    `size` is in pixels; with none, the window grows with the display's scale. A `splash_window` that is
    already open is used in place of a new one.
    """
    with ExitStack() as stack:
        native, gui = splash or stack.enter_context(splash_window(size, file_drops=spec is not None))
        from viewer.app.state import ViewerState
        from viewer.gl.capabilities import Capabilities
        from viewer.ui.panels.layout import panel_sizes
        from viewer.ui.viewport import Viewport
        from viewer.ui.window import Window, picture_size

        capabilities = Capabilities.query()
        state = ViewerState(
            shown,
            spec,
            size=picture_size(native),
            quality=quality,
            is_software=capabilities.is_software,
            camera=camera,
            look=look,
            panels=panel_sizes(native.scale),
            script_keeps_time=script_keeps_time,
        )
        viewport = stack.enter_context(closing(Viewport(state, capabilities)))
        stack.callback(state.capture.finish)
        stack.callback(state.player.holds.undo)
        window = stack.enter_context(closing(Window(native, gui, state, viewport, on_frame, on_key)))
        stack.callback(native.switch_to)  # what is freed belongs to this window's context, whichever is current
        yield window
