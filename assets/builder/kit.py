"""Puts the skeleton, the meshes and the clips together in a folder."""

from pathlib import Path

from .actions import attack, die, jump
from .antenna import shake_antenna
from .body import PIECES
from .gaits import run, walk
from .gestures import dance, idle, wave_hello
from .writers import clip_text, hierarchy_text, mesh_text

CLIPS = {
    "idle": idle,
    "walk": walk,
    "run": run,
    "attack": attack,
    "wave": wave_hello,
    "dance": dance,
    "jump": jump,
    "die": die,
}


def write_kit(folder: Path) -> None:
    files = {"hierarchy.txt": hierarchy_text()}
    files |= {f"{bone}.x": mesh_text(bone, pieces) for bone, pieces in PIECES.items()}
    for name, perform in CLIPS.items():
        take = perform()
        shake_antenna(take)
        files[f"{name}.dae"] = clip_text(take)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
