"""Compiled code is cached, never stale, and optional."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import w2v_notes
from w2v_notes.base.cosine import normalise, unit

KERNEL = "from .base.jit import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"
CALL = "from w2v_notes.caller import outer; print(outer(), sum(outer.stats.cache_hits.values()))"


@pytest.mark.slow
def test_cache_follows_a_callee_and_recovers_from_damage(tmp_path):
    package, cache = tmp_path / "w2v_notes", tmp_path / "cache"
    shutil.copytree(Path(w2v_notes.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "caller.py").write_text(KERNEL.format("from .callee import inner", "outer", "inner()"))

    def value_and_hits(callee_returns, folder=cache, before=""):
        (package / "callee.py").write_text(KERNEL.format("", "inner", callee_returns))
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(folder)}
        return subprocess.check_output(
            [sys.executable, "-B", "-c", before + CALL], cwd=tmp_path, env=environment
        ).split()

    assert value_and_hits(1) == [b"1", b"0"]
    assert value_and_hits(1) == [b"1", b"1"]
    another_numba = "import numba; numba.__version__ += '.1'; "
    assert value_and_hits(1, before=another_numba) == [b"1", b"0"]
    assert value_and_hits(1) == value_and_hits(1, before=another_numba) == [b"1", b"1"]
    assert value_and_hits(2) == [b"2", b"0"]
    for entry in cache.rglob("*.nb?"):
        entry.write_bytes(b"damaged")
    assert value_and_hits(2) == [b"2", b"0"]
    assert value_and_hits(2) == [b"2", b"1"]
    for entry in cache.rglob("*caller*.nbc"):  # Inside the machine code, where a pickle stays well formed.
        content = entry.read_bytes()
        at = content.find(b"\x7fELF") + 64  # Elsewhere than on Linux, near the start.
        entry.write_bytes(content[:at] + bytes(512) + content[at + 512 :])
    assert value_and_hits(2) == [b"2", b"0"]
    assert value_and_hits(2, folder=package / "caller.py" / "no folder can be here") == [b"2", b"0"]


def test_this_numba_still_has_the_private_hook_that_the_cache_needs():
    """Without it everything works, but every run compiles again."""
    cache_path = normalise.stats.cache_path
    assert cache_path is not None and "__pycache__" not in cache_path
    unit([3, 4])
    assert list(Path(cache_path).rglob("*normalise*.nbc"))


def test_a_numba_without_those_classes_only_loses_the_cache():
    script = """
import numba.core.caching
del numba.core.caching.CompileResultCacheImpl
from w2v_notes.base.cosine import normalise, unit
print(unit([3, 4]), normalise.stats.cache_path)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[0.6 0.8] None\n"
