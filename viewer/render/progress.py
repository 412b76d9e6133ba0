"""Saying how far a long wait has come."""

import time
from collections.abc import Callable
from typing import Any

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is finished
_PATIENCE = 1.0  # seconds; a shorter wait shows nothing
_FORMAT = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"


class TerminalProgress:
    """A Progress that draws a bar on standard error once a wait is long. `close` ends the wait, and clears the bar."""

    def __init__(self, shown: bool = True) -> None:
        self._shown = shown
        self._started: float | None = None
        self._bar: Any = None

    def __call__(self, stage: str, share: float) -> None:
        self._started = self._started or time.monotonic()
        if not self._shown or time.monotonic() - self._started < _PATIENCE:
            return
        if self._bar is None or self._bar.desc != stage or share < self._bar.n:
            from tqdm import tqdm

            self._clear()
            self._bar = tqdm(
                desc=stage, total=1.0, initial=share, miniters=0, smoothing=0, leave=False, bar_format=_FORMAT
            )
        self._bar.update(min(share, 1.0) - self._bar.n)

    def close(self) -> None:
        self._clear()
        self._started = None

    def _clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
