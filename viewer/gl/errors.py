"""Errors whose message is written for the user."""


class GraphicsError(RuntimeError):
    """There is no display, no OpenGL 3.3, or not enough graphics memory. The message says what to do."""
