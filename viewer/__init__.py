"""Draw a `robots.Crowd`. Importing this package opens nothing; the first picture or window does."""

from viewer.gl.errors import GraphicsError
from viewer.output.offscreen import Offscreen
from viewer.output.recording import record
from viewer.ui.showing import show
from viewer.world.camera import Camera
from viewer.world.look import Look

__all__ = ["Camera", "GraphicsError", "Look", "Offscreen", "record", "show"]
