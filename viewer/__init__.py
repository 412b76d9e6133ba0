"""Draw crowds and props. Importing this package opens nothing; the first picture or window does."""

from viewer.gl.errors import GraphicsError
from viewer.output.offscreen import Offscreen
from viewer.output.recording import record
from viewer.ui.launching import launch
from viewer.ui.showing import show
from viewer.world.camera import Camera
from viewer.world.camera_path import CameraPath
from viewer.world.look import Look

__all__ = ["Camera", "CameraPath", "GraphicsError", "Look", "Offscreen", "launch", "record", "show"]
