"""The error that loading raises."""

RETARGET_ADVICE = "to fit a humanoid's clips to another, use --retarget, or retarget=True"


class LoadError(Exception):
    """A file cannot be loaded. The message names the file, the place in it, and the cause."""

    def __str__(self) -> str:
        return printable(super().__str__())  # a path, too, may hold escape codes


class NoMeshError(LoadError):
    """The file is sound but has nothing to draw. It may still serve as a clip file."""


class OtherSkeletonError(LoadError):
    """A clip file does not bind to the character. It may still be retargeted."""


def quoted(text: object, limit: int = 60) -> str:
    """Text from a file, fit for a one-line message: short, and with no control characters."""
    shown = str(text)
    return f'"{printable(shown[:limit])}{"..." if len(shown) > limit else ""}"'


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else "?" for character in text)


def listed(names: list[str], limit: int = 8) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(quoted(name) for name in names[:limit]) + more
