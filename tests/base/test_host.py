"""The width of a vector follows the CPU, unless the user names one."""

import pytest

from w2v_notes.base.host import choose_lanes, count_registers


def test_the_width_follows_the_features():
    features = ["+avx2,+avx512f", "+avx2,-avx512f,+avx512fp16", "+neon", ""]
    assert [choose_lanes(each, None) for each in features] == [16, 8, 8, 8]
    assert choose_lanes("+avx512f", "4") == 4


def test_an_unknown_width_is_refused():
    with pytest.raises(ValueError, match="W2V_NOTES_LANES must be one of"):
        choose_lanes("+avx2", "12")


@pytest.mark.parametrize(
    ("features", "lanes", "registers"),
    [
        ("+avx2,-avx512vl", 8, 16),
        ("+avx2,+avx512vl", 8, 32),
        ("+neon", 4, 32),
        ("+neon", 8, 16),
        ("", 16, 16),
    ],
)
def test_registers(features, lanes, registers):
    assert count_registers(features, lanes) == registers
