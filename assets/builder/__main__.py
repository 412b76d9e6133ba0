"""The builder's command line."""

import argparse
from pathlib import Path

from .kit import write_kit


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m assets.builder", description="Write the bundled robot's kit.")
    default = Path(__file__).parents[1] / "robot"
    parser.add_argument("folder", nargs="?", type=Path, default=default, help="where to write (default: assets/robot)")
    write_kit(parser.parse_args().folder)


if __name__ == "__main__":
    main()
