"""One palette for all the frames of a GIF."""

from collections.abc import Sequence

import numpy as np
import PIL.Image

from robots.geometry.arrays import Array, Image

_COLORS = 255  # the last index marks the pixels that a frame leaves as they were
_COMMON = 200  # so many of the colours are chosen by median cut, which favours large areas
_SAMPLED_FRAMES = 8  # median cut gets a sample of about this many frames' worth of pixels


def shared_palette(images: Sequence[Image]) -> PIL.Image.Image:
    """Median cut picks most colours. Each of the rest is the one farthest from those so far, however rare it is."""
    step = 1 + len(images) // _SAMPLED_FRAMES
    sample = np.concatenate([image.reshape(-1, 3)[k % step :: step] for k, image in enumerate(images)])
    common = PIL.Image.fromarray(sample[None]).quantize(_COMMON, PIL.Image.Quantize.MEDIANCUT)
    chosen = list(np.reshape(common.getpalette() or [], (-1, 3))[np.unique(np.asarray(common))])
    colors = _colors_in(images)
    errors = np.full(len(colors), np.inf)  # each colour's squared distance from the palette
    for k in range(_COLORS):
        if k == len(chosen):
            chosen.append(colors[errors.argmax()])
        errors = np.minimum(errors, np.square(colors - chosen[k]).sum(axis=1))
    palette = PIL.Image.new("P", (1, 1))
    palette.putpalette(np.array(chosen, np.uint8).tobytes())
    return palette


def _colors_in(images: Sequence[Image]) -> Array:
    """(K, 3) colours: those in the images, keeping one of any that share their top five bits in every channel."""
    present = np.zeros(2**24, bool)
    for image in images:
        present[np.frombuffer(PIL.Image.fromarray(image).tobytes("raw", "RGBX"), "<u4") & 0xFFFFFF] = True
    codes = np.flatnonzero(present)
    codes = codes[np.unique(codes & 0xF8F8F8, return_index=True)[1]]
    return codes[:, None] >> np.array([0, 8, 16]) & 255
