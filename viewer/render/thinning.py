"""Thinning: robots far smaller than a pixel are drawn or not by fixed random numbers, which shaders have too."""

import numpy as np

from robots.compiled import inlined

_FINE_PIXELS = 1280 * 720


def blended_dots_a_pixel(size: tuple[int, int]) -> float:
    """How many dots share each pixel that a crowd covers; opaque dots are one.

    More are smoother, but each is a row to upload whenever it moves. A larger picture has finer grain, and takes fewer.
    """
    return min(max(4 * _FINE_PIXELS / (size[0] * size[1]), 2), 4)


@inlined
def dither(robot: int) -> np.float32:
    """In 0..1, as in shaders/robot.glsl."""
    return _fraction(_hashed(robot))


@inlined
def thinning_threshold(robot: int, evenly: bool) -> np.float32:
    """A robot is drawn if this is less than its chance, as in shaders/thinning.glsl.

    Robots with consecutive ids often stand in a line. Steps of the golden ratio thin a line `evenly`, without the
    clumps and gaps of pure chance. Every 64 ids they start afresh, or neighbouring lines would make stripes together.
    """
    if evenly:
        return _fraction(np.uint32(np.int64(_hashed(robot >> 6)) + robot * 0x9E3779B9 & 0xFFFFFFFF))
    return dither(robot)


@inlined
def _hashed(number: int) -> np.uint32:
    bits = np.uint32(number * 0x9E3779B1 & 0xFFFFFFFF)
    bits = np.uint32(np.uint32(bits ^ bits >> 15) * np.uint64(0x85EBCA6B) & 0xFFFFFFFF)
    return np.uint32(np.uint32(bits ^ bits >> 13) * np.uint64(0xC2B2AE35) & 0xFFFFFFFF)


@inlined
def _fraction(bits: np.uint32) -> np.float32:
    return np.float32(np.int32(bits >> 8)) * np.float32(2.0**-24)
