import numpy as np
import pytest

import robots
from robots.formats.phong import phong_roughness


def test_more_shine_is_never_rougher():
    random = np.random.default_rng(0)
    exponents, speculars = np.sort(random.uniform(-5, 500, 20)), np.sort(random.uniform(-0.1, 2, 20))
    table = np.array([[phong_roughness(exponent, specular) for specular in speculars] for exponent in exponents])
    assert (np.diff(table, axis=0) <= 0).all() and (np.diff(table, axis=1) <= 0).all()
    assert 0 < table.min() < table.max() <= 1


@pytest.mark.parametrize(
    ("lines", "roughness"), [("Ks 1 1 1\nNs 160", 1 / 3), ("Ks 0 0 0\nNs 160", 1), ("Ks 1 1 1\nNs high", 0.49)]
)
def test_an_obj_files_shininess(tmp_path, lines, roughness):
    (tmp_path / "a.mtl").write_text(f"newmtl paint\n{lines}\n")
    (tmp_path / "a.obj").write_text("mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (material,) = robots.Prop.load(tmp_path / "a.obj").mesh.materials
    assert (material.metallic, material.roughness) == (0, pytest.approx(roughness, abs=0.01))


def test_an_obj_files_other_maps_are_noted(tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl paint\nmap_Bump n.png\nmap_Ks s.png\n")
    (tmp_path / "a.obj").write_text("mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert robots.Prop.load(tmp_path / "a.obj").notes == ('a.obj: maps of material "paint": "map_bump", "map_ks"',)
