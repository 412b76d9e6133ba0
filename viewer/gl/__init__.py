"""OpenGL itself: contexts, programs, buffers and targets. Nothing here knows about robots."""
