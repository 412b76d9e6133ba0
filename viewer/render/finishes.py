"""The textures of a mesh's finishes, and the program variant that each finish needs."""

from collections.abc import Iterable
from typing import Any

from viewer.gl.device import Device
from viewer.gl.programs import Defines, Inputs
from viewer.gl.resources import Resources
from viewer.render.geometry import Finish
from viewer.render.surfaces import Shading
from viewer.render.textures import TextureUse


class Finishes:
    def __init__(
        self, device: Device, resources: Resources, finishes: Iterable[Finish], shading: Shading, atlases: bool
    ) -> None:
        """A character's textures are `atlases`. They are held for as long as `resources` are."""
        self._device, self._resources, self._atlases = device, resources, atlases
        self._inputs = {finish: self._inputs_of(finish) for finish in finishes}
        self._defines = {
            (finish, maps): {**shading.defines, **_variant(finish, maps)} for finish in self._inputs for maps in (0, 1)
        }

    def use(self, finish: Finish, program: str, defines: Defines, inputs: Inputs) -> None:
        """Maps are sampled if `defines` has MAPS on."""
        variant = self._defines[finish, defines.get("MAPS", 0)]
        self._device.programs.use(program, {**defines, **variant}, {**inputs, **self._inputs[finish]})

    def _inputs_of(self, finish: Finish) -> Inputs:
        inputs: dict[str, Any] = {"alpha_cutoff": finish.alpha_cutoff}
        uses = {}
        if finish.texture:
            uses["base_color"] = TextureUse(finish.texture, self._atlases, alpha_cutoff=finish.alpha_cutoff)
        for kind, found in vars(finish.maps).items():
            if found:
                uses[f"{kind}_map"] = TextureUse(found.texture, self._atlases, is_color=kind == "emissive")
                inputs[f"{kind}_u"], inputs[f"{kind}_v"] = found.transform
                inputs[f"{kind}_strength"] = found.strength
        inputs["emissive_factor"] = finish.emissive
        inputs["metallic_factor"], inputs["roughness_factor"] = finish.metallic, finish.roughness
        return inputs | {name: use.on_gpu(self._device, self._resources) for name, use in uses.items()}


def _variant(finish: Finish, with_maps: int) -> Defines:
    sampled = {f"{kind.upper()}_MAP": bool(found and with_maps) for kind, found in vars(finish.maps).items()}
    # A glow in the base colour's own picture is how files make a surface look unlit. Its mean would be a blank.
    sampled["EMISSIVE_MAP"] |= finish.maps.emissive is not None and finish.maps.emissive.texture is finish.texture
    return {
        "TEXTURED": bool(finish.texture),
        "PALETTE": finish.is_palette,
        "MIPMAPPED": bool(finish.texture and finish.texture.mipmaps) and finish.alpha_cutoff > 0,
        "MASKED": finish.alpha_cutoff > 0,
        "TWO_SIDED": finish.two_sided,
        **sampled,
    }
