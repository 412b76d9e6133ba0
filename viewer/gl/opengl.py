"""PyOpenGL, configured. Import `GL` from here, and only once a context exists."""

import OpenGL

# With debug output, PyOpenGL 4 stops seeing errors once a second context has been made.
OpenGL.ERROR_DEBUG_OUTPUT = False

from OpenGL import GL  # noqa: E402
from OpenGL.error import GLError  # noqa: E402

__all__ = ["GL", "GLError"]
