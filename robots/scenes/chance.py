"""Random numbers for kernels. Each is a hash of who draws it, so the order in which threads draw does not matter."""

from robots.compiled import inlined

_LOW_BITS = 2**32 - 1


@inlined
def chance(seed: int, robot: int, draw: int) -> float:
    """A number from 0 up to 1. `draw` counts the numbers that one robot takes from one 32-bit seed."""
    return _mixed(_mixed(_mixed(robot) ^ seed) + draw) / 2**32


@inlined
def _mixed(bits: int) -> int:
    """32 bits, each of which depends on all of those given. No product overflows 64 bits."""
    bits = (bits ^ bits >> 16) * 0x21F0AAAD & _LOW_BITS
    bits = (bits ^ bits >> 15) * 0x735A2D97 & _LOW_BITS
    return bits ^ bits >> 15
