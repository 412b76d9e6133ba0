"""CrowdAlias: a crowd seen as a variant of its rig, so that a viewer can hide parts without changing the crowd."""

from robots.character.rig import Rig
from robots.crowd.crowd import Crowd


class CrowdAlias(Crowd):
    """The very same robots, clock and observers as the crowd. Only `rig` differs."""

    __slots__ = ("_variant",)  # a slot, because the dictionary of attributes is the crowd's own

    def __init__(self, crowd: Crowd, variant: Rig) -> None:
        if variant.animations is not crowd.rig.animations:
            raise ValueError(f"{variant!r} is not a variant of {crowd.rig!r}")
        self.__dict__, self._variant = crowd.__dict__, variant

    @property
    def rig(self) -> Rig:
        return self._variant
