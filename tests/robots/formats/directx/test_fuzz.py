"""Mutated files either load or raise LoadError."""

import contextlib
import random

import numpy as np
import pytest
from support import directx_files as x
from support.kit_files import write_kit

import robots

NUMBERS = (0, 1, 2, 3, 4, 16, 17, -1, 2**31, 2**32 - 1, 0.0, 0.5, -2.5, 1e-30, 1e11, 1e30, float("nan"))
NAMES = ("", "root", "arm", "body", "paint", "wave", "\0", "../x", "a b")
KINDS = ("", "Frame", "Mesh", "Animation", "AnimationSet", "Material", "DeclData", "FVFData", "SkinWeights", "template")


def every(block):
    return [block, *(found for item in block[2:] if isinstance(item, list) for found in every(item))]


def restructured(dice):
    root = ["", "", *x.character()]
    root[4].append(["DeclData", "", 2, 15, 0, 5, 0, 4, 0, 10, 0, 8, *range(8)])
    for _ in range(dice.randint(1, 3)):
        block = dice.choice(blocks := every(root)[1:])
        at = dice.randint(2, max(len(block) - 1, 2))
        match dice.randrange(7):
            case 0:
                block[0] = dice.choice(KINDS)
            case 1:
                block[1] = dice.choice(NAMES)
            case 2:
                del block[at : at + dice.choice((1, 99))]
            case 3:
                block.append(
                    dice.choice([x.reference(dice.choice(NAMES)), x.frame("arm"), x.mesh(), dice.choice(NAMES)])
                )
            case 4:
                block.append([item for item in dice.choice(blocks) if not isinstance(item, list)])
            case _:
                block[at : at + 1] = [dice.choice(NUMBERS)]
    with np.errstate(all="ignore"):
        return x.encode(root[2:], dice.choice(x.ENCODINGS), dice.choice((32, 64)))


def scrambled(dice):
    data = bytearray(x.encode(x.character(), dice.choice(x.ENCODINGS), 32, 500))
    for _ in range(dice.randint(1, 3)):
        at, other = dice.randrange(len(data)), dice.randrange(len(data))
        data[at : at + dice.choice((0, 1, 1, 4, 40))] = dice.choice((dice.randbytes(1), b"", data[other : other + 20]))
    return bytes(data)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("mutated", [restructured, scrambled])
def test_only_load_errors_come_out(tmp_path, mutated):
    kit = write_kit(tmp_path, {"skin.png": x.image_bytes(), "whole.x": x.encode(x.character())})
    for seed in range(250):
        path = x.write(kit / "arm.x", mutated(random.Random(seed)))
        with contextlib.suppress(robots.LoadError):
            rig = robots.load(*((path,), (path,), (kit,), (kit / "whole.x", path))[seed % 4])
            assert np.isfinite(rig.vertices()).all(), seed
