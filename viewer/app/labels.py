"""Shortening a list of names to fit a width, so that no two read the same."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

Fits = Callable[[str], bool]

_CUT = "\u2026"
_LONGEST = 200  # characters; no panel is wider


def shortened(name: str, fits: Fits, before: str = "", after: str = "") -> str:
    """Names tend to differ at their ends, so the middle is what goes. `before` and `after` are put around it."""
    if len(name) <= _LONGEST and fits(whole := before + name + after):
        return whole

    def cut(kept: int) -> str:
        return f"{before}{name[: (kept + 1) // 2]}{_CUT}{name[len(name) - kept // 2 :]}{after}"

    return cut(max(bisect_right(range(1, min(len(name), _LONGEST)), False, key=lambda kept: not fits(cut(kept))), 1))


def distinct_labels(names: Sequence[str], fits: Fits) -> list[str]:
    """Labels that would be alike keep the parts in which their names differ, or failing that get their row's number."""
    names = [" ".join(name.split()) for name in names]
    labels = [shortened(name, fits) for name in names]
    if labels != names:
        labels = [shortened(name, fits) for name in _without_prefixes(names)]
    for _ in range(3):  # a group of names may hold smaller groups, which differ somewhere else
        for rows in _alike(labels):
            for row, label in zip(rows, _differences([names[row] for row in rows], fits), strict=True):
                labels[row] = label
    while groups := _alike(labels):
        for row in (row for rows in groups for row in rows):
            labels[row] = shortened(names[row], fits, after=f" #{row + 1}")
    return labels


def _without_prefixes(names: list[str]) -> list[str]:
    """Less the words that all start with. Names from several files may each have their own, as in "Armature|Walk"."""
    families = defaultdict(list)
    for name in names:
        families[_family(name)].append(name)
    starts = {family: _shared_words(members) for family, members in families.items() if family}
    common = _shared_words(names)
    return [name[max(common, starts.get(_family(name), 0)) :] for name in names]


def _family(name: str) -> str:
    return name[: max(name.rfind("|"), name.rfind(":")) + 1]


def _alike(labels: Iterable[str]) -> list[list[int]]:
    rows = defaultdict(list)
    for row, label in enumerate(labels):
        rows[label].append(row)
    return [group for group in rows.values() if len(group) > 1]


def _shared_letters(names: Sequence[str]) -> int:
    """How many characters all the names start with."""
    first, last = min(names), max(names)
    return next((place for place, letter in enumerate(first) if letter != last[place]), len(first))


def _shared_words(names: Sequence[str]) -> int:
    """The same, but only up to the last break between words, and never a whole name."""
    shared = names[0][: _shared_letters([name[:-1] for name in names])] if len(names) > 1 else ""
    return max((place + 1 for place, character in enumerate(shared) if character in " _-.:|/"), default=0)


def _differences(names: Sequence[str], fits: Fits) -> list[str]:
    """Without the start and the end that all share. Whole words are kept where that tells as many apart."""

    def between(shared: Callable[[Sequence[str]], int]) -> list[str]:
        start = shared(names)
        end = shared([name[start:][::-1] for name in names])
        return [shortened(name[start : len(name) - end], fits, _CUT * (start > 0), _CUT * (end > 0)) for name in names]

    return max(between(_shared_words), between(_shared_letters), key=lambda labels: len(set(labels)))
