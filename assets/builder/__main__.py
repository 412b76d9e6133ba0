"""The builder's command line."""

import argparse
from pathlib import Path

from .build import write_pedestrian, write_robot


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m assets.builder", description="Write the bundled figures.")
    default = Path(__file__).parents[1]
    parser.add_argument("folder", nargs="?", type=Path, default=default, help="where to write (default: assets)")
    folder = parser.parse_args().folder
    write_robot(folder / "robot")
    write_pedestrian(folder / "pedestrian.glb")


if __name__ == "__main__":
    main()
