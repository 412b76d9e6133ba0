"""Offscreen: pictures as arrays, with no window."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from robots.geometry.arrays import Floats, Image, Indices
from viewer.gl.context import free, hidden_context, is_forked
from viewer.output.notebook import as_png
from viewer.render.settings import Settings
from viewer.world.camera import Camera, View, checked_camera
from viewer.world.framing import frame_items
from viewer.world.look import Look, checked_look
from viewer.world.world import Shown, World

if TYPE_CHECKING:
    from viewer.render.renderer import Renderer


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """A picture, and what each of its pixels shows. The arrays have the top row first."""

    color: Image  # (H, W, 4) as `render` returns it
    depth: Floats  # (H, W) float32 metres along the view axis; inf for the sky
    items: Indices  # (H, W) int32: the place in the list of what is shown; -1 for none
    ids: Indices  # (H, W) int32: the robot; -1 for none
    intrinsics: Floats  # (3, 3) as OpenCV has it, with (0, 0) at the top left corner
    extrinsics: Floats  # (4, 4) from the world to the camera: x right, y down, z ahead

    def __repr__(self) -> str:
        return f"<Frame {self.color.shape[1]}x{self.color.shape[0]}>"

    def _repr_png_(self) -> bytes:
        return as_png(self.color)


class Offscreen:
    """Draws a crowd, a prop, a replay or a list of them into arrays. `close`, or a `with` block, frees it at once.

    `quality` is "auto" or "full" (every visible robot with every triangle). `scenery=False` leaves out ground, sky,
    haze and shadows; alpha is then the coverage of robots and props. With `progress`, a picture that takes seconds
    shows a bar on the terminal.
    """

    def __init__(
        self,
        crowd: Shown,
        size: tuple[int, int] = (1280, 720),
        quality: str = "auto",
        scenery: bool = True,
        samples: int = 4,
        *,
        look: Look | None = None,
        progress: bool = False,
    ) -> None:
        self._world, self._size, self._look = World(crowd), checked_size(size), checked_look(look)
        settings = Settings(quality, samples=samples, scenery=bool(scenery))
        with hidden_context(), ExitStack() as on_failure:
            from viewer.render.renderer import Renderer

            renderer = on_failure.enter_context(closing(Renderer(settings, progress=progress)))
            renderer.load(self._world.items)
            on_failure.pop_all()
        self._renderer: Renderer | None = renderer
        self._unfinished = False  # whether the last picture was cut short
        self._when_dropped = weakref.finalize(self, free, renderer.close)
        self._when_dropped.atexit = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the graphics memory."""
        if self._renderer is not None and not is_forked():
            with hidden_context():
                renderer, self._renderer = self._renderer, None
                if self._when_dropped.detach():
                    renderer.close()

    def render(self, camera: Camera | None = None) -> Image:
        """(height, width, 4) RGBA bytes, top row first. With no camera, everything is framed.

        The picture depends only on what is shown and the camera, never on earlier frames.
        """
        camera = self._camera(camera)
        with self._drawing() as renderer:
            renderer.draw(self._world.items, camera, self._size, self._look)
            image = renderer.target.read()
        return _unpremultiplied(image, renderer)

    def capture(self, camera: Camera | None = None) -> Frame:
        """The picture that `render` gives, with the depth, item and robot at each pixel's centre, and the camera."""
        camera = self._camera(camera)
        view = View(camera, self._size)
        with self._drawing() as renderer:
            renderer.draw(self._world.items, camera, self._size, self._look)
            image, labels = renderer.target.read(), renderer.read_labels()
        return Frame(_unpremultiplied(image, renderer), *labels, view.intrinsics, view.extrinsics)

    def _render_later(self, camera: Camera) -> Callable[[], Image]:
        """Start what `render` does, and return the function that waits for the picture. Two may be under way."""
        camera = checked_camera(camera)
        with self._drawing() as renderer:
            renderer.draw(self._world.items, camera, self._size, self._look)
            fetch = renderer.target.read_later()

        def finish() -> Image:
            with hidden_context():
                return _unpremultiplied(fetch(), renderer)

        return finish

    @contextmanager
    def _drawing(self) -> Iterator["Renderer"]:
        with hidden_context():
            if self._renderer is None:
                raise RuntimeError("this Offscreen is closed")
            if self._unfinished:
                self._renderer.rebuild()
            self._unfinished = True
            yield self._renderer
            self._unfinished = False

    def _camera(self, camera: Camera | None) -> Camera:
        return frame_items(self._world.items, self._size) if camera is None else checked_camera(camera)


def _unpremultiplied(image: Image, renderer: "Renderer") -> Image:
    """Undo the premultiplied alpha that multisampling and trails leave. Image files expect straight alpha."""
    if not renderer.settings.scenery and (renderer.target.samples > 1 or renderer.drew_trails):
        edge = (image[..., 3] > 0) & (image[..., 3] < 255)
        pixels = image[edge].astype(np.uint32)
        image[edge, :3] = np.minimum(pixels[:, :3] * 255 // pixels[:, 3:], 255)
    return image


def checked_size(size: tuple[int, int]) -> tuple[int, int]:
    if np.shape(size) != (2,) or not all(isinstance(side, int | np.integer) and side > 0 for side in size):
        raise ValueError(f"size must be a width and a height in pixels, each at least 1, not {size!r}")
    return int(size[0]), int(size[1])
