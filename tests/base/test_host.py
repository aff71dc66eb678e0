"""The width of a vector follows the CPU, unless the user names one."""

import pytest

from w2v_notes.base.host import choose_lanes, count_registers


def test_only_a_timed_cpu_gets_wide_vectors():
    assert [choose_lanes(cpu, None) for cpu in ("znver5", "znver3", "apple-m1", "unheard-of")] == [
        16,
        8,
        8,
        8,
    ]
    assert choose_lanes("znver5", "4") == 4


def test_an_unknown_width_is_refused():
    with pytest.raises(ValueError, match="W2V_NOTES_LANES must be one of"):
        choose_lanes("znver5", "12")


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
