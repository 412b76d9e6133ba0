import random

import pytest

from viewer.app.labels import distinct_labels


def within(letters):
    return lambda label: len(label) <= letters


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["hero_walk", "hero_run"], ["hero_walk", "hero_run"]),
        (["Armature|Walking", "Armature|Run"], ["Walking", "Run"]),
        (["Walk_Forward_InPlace", "Run_Forward_InPlace"], ["Walk_F…Place", "Run_Fo…Place"]),
        (["Attack_Left_Heavy", "Attack_Right_Heavy", "Idle"], ["…Left…", "…Right…", "Idle"]),
        (["Armature|Walking", "Armature|Run", "07_01"], ["Walking", "Run", "07_01"]),
        (["bone", "bone ", "tail"], ["bone #1", "bone #2", "tail"]),
    ],
)
def test_labels_keep_what_tells_names_apart(names, labels):
    assert distinct_labels(names, within(12)) == labels


@pytest.mark.parametrize("seed", range(40))
def test_labels_always_fit_and_differ(seed):
    chance = random.Random(seed)
    words = ["", "a", "Walk", "Walking", "_", " ", "…", "#2", "x" * 300]
    names = ["".join(chance.choices(words, k=chance.randint(0, 6))) for _ in range(chance.randint(0, 60))]
    for room in (0, 6, 14, 40):
        labels = distinct_labels(names, within(room))
        assert len(set(labels)) == len(names)
        assert all(len(label) <= max(room, 6) for label in labels)
