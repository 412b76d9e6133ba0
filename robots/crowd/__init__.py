"""The crowd: one row of placement and playback state a robot."""
