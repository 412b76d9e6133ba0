"""What there is to draw, and from where. Nothing here needs OpenGL."""
