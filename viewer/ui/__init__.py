"""The pyglet window: its loop, input and cameras."""
