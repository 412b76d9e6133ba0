"""SharedTextures: textures that several owners use, each freed when the last of them is closed."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from viewer.gl.programs import GpuTexture, Programs
from viewer.gl.resources import Resources


class _Entry(NamedTuple):
    texture: GpuTexture
    resources: Resources
    users: set[Resources]


class SharedTextures:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._entries: dict[Hashable, _Entry] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: Hashable, user: Resources, make: Callable[[Resources], GpuTexture]) -> GpuTexture:
        """`make` is called only if nobody holds a texture under this key."""
        if key not in self._entries:
            with (own := Resources()).filling("a texture"):
                self._entries[key] = _Entry(make(own), own, set())
        entry = self._entries[key]
        if user not in entry.users:
            entry.users.add(user)
            user.on_close(lambda: self._release(key, user))
        return entry.texture

    def _release(self, key: Hashable, user: Resources) -> None:
        self._entries[key].users.remove(user)
        if not self._entries[key].users:
            self._entries.pop(key).resources.close()
            self._programs.forget_bindings()  # the driver may give its number to the next texture
