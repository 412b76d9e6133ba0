import pytest
from numpy.testing import assert_allclose
from support.kit_files import HIERARCHY, write_kit

import robots


@pytest.mark.parametrize(
    "text",
    [
        HIERARCHY,
        HIERARCHY.replace("\n", "\r\n\r\n\t"),
        HIERARCHY.encode("utf-16"),
        HIERARCHY.encode("utf-8-sig"),
        HIERARCHY.replace('"', ""),
        HIERARCHY.replace(", ", "\t"),
        HIERARCHY.replace("50, 0, 0", "50,0; 0,0; 0,0"),
        '# children first\n"arm"\n"root"\n5e1,0,0\n"root"\n""\n0, 100, 0',
    ],
    ids=["plain", "spacing", "utf-16", "bom", "no quotes", "tabs", "decimal commas", "any order"],
)
def test_ways_to_write_one_skeleton(tmp_path, text):
    skeleton = robots.load(write_kit(tmp_path, {"hierarchy.txt": text})).skeleton
    assert (skeleton.names, skeleton.parents.tolist()) == (("root", "arm"), [-1, 0])
    assert_allclose(skeleton.rest[:, :3, 3], [(0, 1, 0), (0.5, 0, 0)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (HIERARCHY.replace('"root"\n50', '"torso"\n50'), 'line 5: bone "arm" has parent "torso", which is not defined'),
        (HIERARCHY.replace('""', '"arm"'), "cycle"),
        (HIERARCHY + '"arm"\n"root"\n1, 2, 3', '"arm" is defined twice'),
        (HIERARCHY + '"hand"\n"arm"', '"hand" needs'),
        (HIERARCHY.replace("50, 0, 0", "50, 0"), 'line 6.*"arm" must be three numbers'),
        (HIERARCHY.replace("50", "fifty"), '"arm": "fifty" is not a number'),
        (HIERARCHY.replace("50", "nan"), '"arm": nan'),
    ],
    ids=["empty", "unknown parent", "cycle", "twice", "cut short", "two numbers", "word", "nan"],
)
def test_an_error_names_the_file_and_the_bone(tmp_path, text, message):
    with pytest.raises(robots.LoadError, match=rf"hierarchy\.txt.*{message}"):
        robots.load(write_kit(tmp_path, {"hierarchy.txt": text}))
