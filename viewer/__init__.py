"""Draw a `robots.Crowd`. Importing this package opens nothing; the first picture or window does."""

from viewer.camera import Camera
from viewer.errors import GraphicsError
from viewer.offscreen import Offscreen
from viewer.recording import record
from viewer.showing import show

__all__ = ["Camera", "GraphicsError", "Offscreen", "record", "show"]
