"""The pyglet window: its loop, its input and its panels."""
