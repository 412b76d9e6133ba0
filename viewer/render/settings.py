"""What a picture shows, and how finely."""

from dataclasses import dataclass

QUALITIES = ("auto", "full")
_ON_ROBOTS = ("maps", "highlights", "tone_mapping")  # the effects that need no scenery
EFFECTS = ("scenery", "grid", "haze", "contact_shadows", "shadow_map", *_ON_ROBOTS)


@dataclass
class Settings:
    quality: str = "auto"  # "full" draws every visible robot with every triangle
    detail: float = 1.0  # with "auto": 2 halves the error allowed in pixels, and 0.5 doubles it
    samples: int = 4
    scenery: bool = True  # ground, sky, haze and shadows; without it, alpha is the robots' coverage
    grid: bool = True
    haze: bool = True
    contact_shadows: bool = True
    shadow_map: bool = True  # the sun's shadows of robots
    prop_shadows: bool = True  # and of props
    maps: bool = True  # normal, metallic-roughness, occlusion and emissive maps, on meshes
    highlights: bool = True
    tone_mapping: bool = True
    show_levels: bool = False  # colour robots by level of detail

    def __post_init__(self) -> None:
        if self.quality not in QUALITIES:
            raise ValueError(f'quality must be "auto" or "full", not {self.quality!r}')
        if not isinstance(self.samples, int) or self.samples < 1:
            raise ValueError(f"samples must be a whole number, at least 1, not {self.samples!r}")

    @classmethod
    def interactive(cls, is_software: bool, quality: str = "auto") -> "Settings":
        """Defaults that keep a window fluid: a software renderer goes without the costliest effects."""
        return cls(quality, samples=1 if is_software else 4, shadow_map=not is_software, maps=not is_software)

    def effects(self) -> list[str]:
        """The names of the effects that are on."""
        names = [name for name in (EFFECTS if self.scenery else _ON_ROBOTS) if getattr(self, name)]
        return names + [f"multisampling_{self.samples}x"] * (self.samples > 1)
