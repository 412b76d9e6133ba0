"""Draw a `robots.Crowd`. Importing this package opens nothing; the first picture or window does."""

from viewer.camera import Camera
from viewer.errors import GraphicsError
from viewer.offscreen import Offscreen

__all__ = ["Camera", "GraphicsError", "Offscreen"]
