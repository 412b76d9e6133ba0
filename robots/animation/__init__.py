"""Keyframes, clips, and the baked tables that playback reads."""
