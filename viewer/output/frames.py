"""Writing frames as a PNG, numbered PNGs, a GIF or an MP4."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import PIL.Image

from robots.geometry.arrays import Image
from viewer.output.files import OutputError, explained, replacing, require_writable
from viewer.output.palette import shared_palette

Write = Callable[[Image], None]

# A %d that is not padded with zeros is text where it begins a word, as in 50%done or my%data, but not in %dL.
_COUNTER = re.compile(r"%(?:0\d?d|\d?d(?![^\W\d_])|(?<!\d%)\d?d(?![^\W\d_]{2}))|#{2,9}")
_COUNTER_IN_A_WORD = re.compile(r"(?<!\d)%\d?d")  # as in a%dleft; it serves frames that have no other counter
_GIF_PIXELS = 400_000_000  # a GIF's frames wait in memory for their shared palette
_GIF_RATE = 50  # browsers slow a faster one down


def can_write_mp4() -> bool:
    return find_spec("av") is not None


def save_png(image: Image, path: Path) -> None:
    opaque = image[..., 3].min() == 255
    with explained(path), replacing(path) as draft:
        PIL.Image.fromarray(image[..., :3] if opaque else image).save(draft, "PNG", compress_level=4)


def names_a_still(path: Path) -> bool:
    return path.suffix.lower() == ".png" and not _COUNTER.search(path.name)


def numbered(path: Path, frame: int) -> Path:
    """`shot_%04d.png` or `shot_####.png` with the number put in; a plain `shot.png` becomes `shot_0012.png`."""
    found = _COUNTER.search(path.name) or _COUNTER_IN_A_WORD.search(path.name)
    if not found:
        return path.with_name(f"{path.stem}_{frame:04}{path.suffix}")
    digits = len(found[0]) if found[0][0] == "#" else int(found[0][1:-1] or 1)
    return path.with_name(f"{path.name[: found.start()]}{frame:0{digits}}{path.name[found.end() :]}")


def check_output(path: Path, size: tuple[int, int], fps: float, transparent: bool) -> None:
    """Raise OutputError unless such frames can be written to a file of this name."""
    kind = path.suffix.lower()
    if kind not in (".png", ".gif", ".mp4"):
        raise OutputError(f"cannot write {path}: the name must end in .png, .gif or .mp4")
    if transparent and kind != ".png":
        raise OutputError(f"cannot write {path}: only PNG can have a transparent background")
    require_writable(path)
    if kind == ".gif" and fps > _GIF_RATE:
        raise OutputError(f"cannot write {path}: a GIF plays at most {_GIF_RATE} frames a second, not {fps:g}")
    if kind == ".mp4" and (size[0] % 2 or size[1] % 2):
        even = "x".join(str(side + side % 2) for side in size)
        raise OutputError(
            f"cannot write {path}: MP4 needs an even width and height, not {size[0]}x{size[1]}; try {even}"
        )
    if kind == ".mp4" and not can_write_mp4():
        raise OutputError(f'cannot write {path}: MP4 needs the video extra; run "pip install av", or write a GIF')


def frame_writer(
    path: Path, size: tuple[int, int], fps: float, frames: range | None, transparent: bool = False
) -> AbstractContextManager[Write]:
    """Check now that the frames can be written, and return the context in which to write them.

    `frames` holds their numbers; None is a still. A file appears only once it is whole.
    """
    check_output(path, size, fps, transparent)
    if path.suffix.lower() == ".png":
        return _pngs(path, frames)
    if path.suffix.lower() == ".mp4":
        return _mp4(path, size, fps)
    if not gif_has_room(size[0] * size[1] * len(frames or [0])):
        raise OutputError(f"cannot write {path}: it is too long and large for a GIF; make it smaller, or write an MP4")
    return _gif(path, fps)


def gif_has_room(pixels: int) -> bool:
    return pixels <= _GIF_PIXELS


@contextmanager
def _pngs(path: Path, frames: range | None) -> Iterator[Write]:
    if frames is None:
        yield lambda image: save_png(image, path)
    else:
        numbers = iter(frames)
        yield lambda image: save_png(image, numbered(path, next(numbers)))


@contextmanager
def _gif(path: Path, fps: float) -> Iterator[Write]:
    images: list[Image] = []
    yield lambda image: images.append(image[..., :3].copy())
    # One palette and no dithering: what stands still is then the same in every frame, and costs nothing.
    palette = shared_palette(images)
    first, *rest = (
        PIL.Image.fromarray(image).quantize(palette=palette, dither=PIL.Image.Dither.NONE) for image in images
    )
    # A GIF counts in hundredths of a second, so the rounding is spread over the frames.
    delays = (np.diff(np.rint(np.arange(len(images) + 1) * 100 / fps)) * 10).clip(max=655_350).astype(int).tolist()
    with explained(path), replacing(path) as draft:
        first.save(draft, "GIF", save_all=True, append_images=rest, duration=delays if rest else delays[0], loop=0)


@contextmanager
def _mp4(path: Path, size: tuple[int, int], fps: float) -> Iterator[Write]:
    import av

    @contextmanager
    def encoding() -> Iterator[None]:
        """Only around the encoder's own work: between frames, a user's callbacks run."""
        with explained(path):
            try:
                yield
            except (av.FFmpegError, av.codec.codec.UnknownCodecError) as error:
                raise OutputError(f"cannot write {path}: the video encoder failed ({error})") from error

    def write(image: Image) -> None:
        with encoding():
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "rgba")
            container.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709")))

    with replacing(path) as draft:
        opened = ExitStack()
        try:
            with encoding():
                # FFmpeg gets an open file, because it would take a name such as `rtmp:x.mp4` for an address.
                container = opened.enter_context(av.open(opened.enter_context(draft.open("wb")), "w", "mp4"))
                stream = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), {"crf": "18"})
                stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
                context = stream.codec_context
                context.colorspace = context.color_primaries = context.color_trc = 1  # BT.709
            yield write
            with encoding():
                container.mux(stream.encode(None))
                opened.close()
        finally:
            with suppress(av.FFmpegError, OSError):  # the first error is the one to report
                opened.close()
