"""Builds the bundled robot's kit: `python -m assets.builder [OUTPUT_FOLDER]`.

The builder works in metres, seconds and degrees, with Y up, the robot facing +Z and its left at +X.
Only the writers know the units of the files.
"""
