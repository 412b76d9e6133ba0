"""The text of a small kit's files, for tests to write and to break."""

HIERARCHY = '"root"\n""\n0, 100, 0\n"arm"\n"root"\n50, 0, 0\n'

SQUARE = """xof 0303txt 0032
Mesh square {
  4; 0;0;0;, 1;0;0;, 1;1;0;, 0;1;0;;
  1; 4;0,1,2,3;;
  // extras
}
"""


def source(name, values, stride=1):
    kind = "Name" if isinstance(values[0], str) else "float"
    return (
        f'<source id="{name}"><{kind}_array id="{name}-array" count="{len(values)}">{" ".join(map(str, values))}'
        f'</{kind}_array><technique_common><accessor source="#{name}-array" count="{len(values) // stride}" '
        f'stride="{stride}"/></technique_common></source>'
    )


def animation(target, times, values, kind="LINEAR", *, name="move", tangents=None):
    """An `<animation>` with one channel. `tangents` is the in and the out control points, as (time, value) pairs."""
    sources = {
        "INPUT": (times, 1),
        "OUTPUT": (values, max(len(values) // len(times), 1)),
        "INTERPOLATION": ([kind] * len(times), 1),
    }
    if tangents:
        sources |= {"IN_TANGENT": (tangents[0], 2), "OUT_TANGENT": (tangents[1], 2)}
    arrays = "".join(source(f"{name}-{semantic}", *data) for semantic, data in sources.items())
    inputs = "".join(f'<input semantic="{semantic}" source="#{name}-{semantic}"/>' for semantic in sources)
    return (
        f'<animation id="{name}">{arrays}<sampler id="{name}-sampler">{inputs}</sampler>'
        f'<channel source="#{name}-sampler" target="{target}"/></animation>'
    )


def collada(*animations, libraries=""):
    return (
        '<?xml version="1.0"?>\n<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">\n'
        f"<library_animations>{''.join(animations)}</library_animations>\n{libraries}</COLLADA>\n"
    )


def write_kit(folder, files=None):
    """A root with an arm whose mesh is a 10 cm square. `files` adds or replaces text or bytes by name."""
    for name, content in ({"hierarchy.txt": HIERARCHY, "arm.x": SQUARE} | (files or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
