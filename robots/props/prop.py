"""Prop: a still mesh."""

import os
import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from robots.formats.images import read_picture
from robots.formats.loading import PathLike, load_at_rest
from robots.formats.model import UP_TURNS, Part
from robots.geometry.arrays import Floats, read_only
from robots.props.arguments import finite, floats, positive, rgb, triangle_indices
from robots.props.heights import HeightIndex
from robots.props.mesh import StaticMesh, join_triangles, static_mesh
from robots.rig.material import Material, Texture, srgb_to_linear

_GREY = (0.7, 0.7, 0.7)


class Prop:
    """A two-sided mesh that never moves or changes. It hides robots, and casts and takes shadows.

    `vertices` is (V, 3) metres with Y up, `triangles` is (T, 3) indices into it, and `color` is RGB in 0..1.
    """

    name: str = "mesh"
    notes: tuple[str, ...] = ()  # what its file holds that was ignored or could not be read
    walkable: bool = True  # whether scenes stand robots on it

    def __init__(self, vertices: ArrayLike, triangles: ArrayLike, *, color: ArrayLike = _GREY) -> None:
        positions = finite(vertices, "vertices", (None, 3), "(V, 3) points")
        red, green, blue = srgb_to_linear(rgb(color, "color")).tolist()
        material = Material(color=(red, green, blue, 1.0), roughness=1.0)
        self._parts: Sequence[Part] = [Part(0, positions, triangle_indices(triangles, len(positions)), material)]

    @classmethod
    def load(cls, path: PathLike, *, up: Literal["x", "y", "z"] | None = None, scale: float = 1.0) -> Self:
        """A file of any character format in its rest pose, or an OBJ, STL or PLY file.

        `up` overrides the file's up axis: OBJ is taken as Y up, and STL and PLY as Z up. `scale` is 0.001 for a file
        in millimetres. Raises LoadError, and warns with UserWarning.
        """
        if up is not None and str(up).upper() not in UP_TURNS:
            raise ValueError(f'up must be "x", "y" or "z", not {up!r}')
        file = _path(path)
        model = load_at_rest(file, up and up.upper(), positive(scale, "scale"))
        prop = cls._of(model.parts, Path(os.path.abspath(file)).stem)
        prop.notes = model.notes()
        for message in model.distinct_warnings():
            warnings.warn(message, UserWarning, stacklevel=2)
        return prop

    @classmethod
    def walls(cls, outline: object, height: float = 2.0, *, color: ArrayLike = _GREY) -> Self:
        """The walls of a plan: WKT text, shapely geometry, (K, 2) points of a line, or a list of these.

        A polygon is the walkable area: thin walls stand around it, and its holes are solid. The plan's (x, y) is drawn
        at x and z = -y.
        """
        from robots.props.walls import wall_mesh

        prop = cls(*wall_mesh(outline, positive(height, "height")), color=color)
        prop.name, prop.walkable = "walls", False
        return prop

    @classmethod
    def image(cls, path: PathLike, extent: ArrayLike) -> Self:
        """A picture that lies at y = 0 and covers (left, right, bottom, top) of a plan. Clear pixels are not drawn."""
        left, right, bottom, top = finite(extent, "extent", (4,), "(left, right, bottom, top)").tolist()
        if not (left < right and bottom < top):
            raise ValueError(f"extent must have left < right and bottom < top, not {(left, right, bottom, top)}")
        file = _path(path)
        pixels = read_picture(file)
        # A picture that is faint all over is cut at half of its own strongest alpha, or none of it would be drawn.
        faintest, strongest = int(pixels[..., 3].min()), int(pixels[..., 3].max())
        cutoff = max(strongest, 1) / 510 if 2 * faintest <= strongest else 0.0
        texture = Texture(file.name, pixels, ("clamp", "clamp"))
        material = Material(color=(1.0, 1.0, 1.0, 1.0), texture=texture, roughness=1.0, alpha_cutoff=cutoff)
        corners = np.array([(left, 0, -bottom), (right, 0, -bottom), (right, 0, -top), (left, 0, -top)])
        uvs = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], float)
        return cls._of([Part(0, corners, np.array([(0, 1, 2), (0, 2, 3)]), material, uvs=uvs)], file.stem)

    def height_at(self, x: ArrayLike, z: ArrayLike) -> Floats:
        """The y of the highest surface over each point, or NaN where there is none. `x` and `z` are broadcast."""
        xs, zs = floats(x, "x"), floats(z, "z")
        try:
            xs, zs = np.broadcast_arrays(xs, zs)
        except ValueError:
            raise ValueError(f"x and z must have shapes that broadcast, not {xs.shape} and {zs.shape}") from None
        return self.height_index.highest(xs.ravel(), zs.ravel()).reshape(xs.shape)[()]

    @cached_property
    def bounds(self) -> Floats:
        """(2, 3) the lowest and the highest corner of a box around the triangles."""
        positions, triangles = join_triangles(self._parts)
        used = positions[np.bincount(triangles.ravel(), minlength=len(positions)) > 0]
        return read_only(np.array([used.min(0), used.max(0)]))

    @cached_property
    def mesh(self) -> StaticMesh:
        """What is drawn. Its normals take time, so it is made when it is first asked for."""
        return static_mesh(self._parts)

    @cached_property
    def height_index(self) -> HeightIndex:
        return HeightIndex(*join_triangles(self._parts))

    def __repr__(self) -> str:
        size = " x ".join(f"{side:.4g}" for side in self.bounds[1] - self.bounds[0])
        return f"<Prop {self.name!r}: {sum(len(part.triangles) for part in self._parts):,} triangles, {size} m>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # it never changes, so the copies of a scene can share it

    def __getstate__(self) -> dict[str, Any]:
        # These are made again when needed, which keeps a pickle small and their arrays read-only.
        return {name: value for name, value in vars(self).items() if name not in ("bounds", "mesh", "height_index")}

    @classmethod
    def _of(cls, parts: list[Part], name: str) -> Self:
        prop = cls.__new__(cls)
        prop._parts, prop.name = parts, name
        return prop


def _path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must name a file, not be a {type(path).__name__}")
    return Path(path)
