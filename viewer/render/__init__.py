"""Draws a crowd into a framebuffer of the current OpenGL context. It knows no window and no ImGui."""
