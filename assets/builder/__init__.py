"""Builds the bundled robot and pedestrian: `python -m assets.builder [OUTPUT_FOLDER]`.

The builder works in metres, seconds and degrees, with Y up, a figure facing +Z and its left at +X.
Only the writers know the units of the files.
"""
