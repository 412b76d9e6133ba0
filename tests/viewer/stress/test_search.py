import pytest

from viewer.stress.search import largest_holding, next_count


def search(holds):
    held = {}
    while (count := next_count(held)) is not None:
        assert count not in held
        held[count] = holds(count)
    assert len(held) < 25
    return largest_holding(held)


@pytest.mark.parametrize("limit", [0, 1, 2, 7, 99, 100, 401, 12_345, 999_999, 10_000_000])
def test_finds_the_limit_to_a_tenth(limit):
    assert limit / 1.1 <= search(lambda count: count <= limit) <= limit


def test_climbs_past_a_slow_patch():
    assert search(lambda count: count <= 50_000 and not 200 < count < 600) > 45_000
