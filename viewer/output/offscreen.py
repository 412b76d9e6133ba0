"""Offscreen: pictures of a crowd as arrays, with no window."""

from typing import Self

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Image
from viewer.gl.context import hidden_context
from viewer.render.settings import Settings
from viewer.world.camera import Camera, checked_camera
from viewer.world.framing import frame_crowd


class Offscreen:
    """Draws a crowd into arrays. Use it in a `with` block, or call `close`.

    `quality` is "auto" or "full" (every visible robot with every triangle). `scenery=False` leaves out ground, sky,
    haze and shadows; alpha is then the robots' coverage.
    """

    def __init__(
        self,
        crowd: Crowd,
        size: tuple[int, int] = (1280, 720),
        quality: str = "auto",
        scenery: bool = True,
        samples: int = 4,
    ) -> None:
        self._crowd, self._size = crowd, checked_size(size)
        settings = Settings(quality, samples=samples, scenery=bool(scenery))
        with hidden_context():
            from viewer.render.renderer import Renderer

            self._renderer: Renderer | None = Renderer(crowd, settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the graphics memory."""
        if self._renderer is not None:
            with hidden_context():
                self._renderer.close()
            self._renderer = None

    def render(self, camera: Camera | None = None) -> Image:
        """(height, width, 4) RGBA bytes, top row first. With no camera, the whole crowd is framed.

        The picture depends only on the crowd and the camera, never on earlier frames.
        """
        if (renderer := self._renderer) is None:
            raise RuntimeError("this Offscreen is closed")
        camera = frame_crowd(self._crowd, self._size) if camera is None else checked_camera(camera)
        with hidden_context():
            renderer.draw(camera, self._size)
            image = renderer.target.read()
        if renderer.target.samples > 1 and not renderer.settings.scenery:
            edge = (image[..., 3] > 0) & (image[..., 3] < 255)
            pixels = image[edge].astype(np.uint32)
            image[edge, :3] = np.minimum(pixels[:, :3] * 255 // pixels[:, 3:], 255)
        return image


def checked_size(size: tuple[int, int]) -> tuple[int, int]:
    if np.shape(size) != (2,) or not all(isinstance(side, int | np.integer) and side > 0 for side in size):
        raise ValueError(f"size must be a width and a height in pixels, each at least 1, not {size!r}")
    return int(size[0]), int(size[1])
