"""What a notebook shows inline. It looks for methods such as `_repr_html_`, so nothing here needs IPython."""

import base64
import html
import io
from dataclasses import dataclass
from pathlib import Path

import PIL.Image

from robots.geometry.arrays import Image
from viewer.output.frames import numbered

_MOST_EMBEDDED = 20_000_000  # bytes; a notebook keeps a copy of all that it shows, and grows slow to open and save
_TAGS = {
    ".mp4": '<video controls loop muted style="max-width: 100%" src="data:video/mp4;base64,{}"></video>',
    ".gif": '<img style="max-width: 100%" src="data:image/gif;base64,{}">',
}


@dataclass(frozen=True, repr=False)
class Recording:
    """What `record` wrote. It serves as a path: that of the file, or of the first of the numbered ones."""

    _name: Path
    _numbers: range | None = None

    @property
    def files(self) -> list[Path]:
        return [numbered(self._name, number) for number in self._numbers] if self._numbers else [self._name]

    @property
    def path(self) -> Path:
        return numbered(self._name, self._numbers[0]) if self._numbers else self._name

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__

    def __repr__(self) -> str:
        more = f" and {len(self._numbers) - 1:,} more" if self._numbers and len(self._numbers) > 1 else ""
        return f"<Recording {str(self)!r}{more}>"

    def _repr_png_(self) -> bytes | None:
        return self._content() if self.path.suffix.lower() == ".png" else None

    def _repr_html_(self) -> str | None:
        if not self.path.is_file():
            return None
        if (content := self._content()) is None:
            return f"<code>{html.escape(str(self))}</code> is too large to show here."
        tag = _TAGS.get(self.path.suffix.lower())
        return tag and tag.format(base64.b64encode(content).decode())

    def _content(self) -> bytes | None:
        return self.path.read_bytes() if self.path.is_file() and self.path.stat().st_size <= _MOST_EMBEDDED else None


def as_png(image: Image) -> bytes:
    PIL.Image.fromarray(image).save(file := io.BytesIO(), "PNG", compress_level=4)
    return file.getvalue()
