"""The notebooks are the source: they must run, and all that is generated from them must be current."""

import json
import shutil

import pytest

from tools.notebooks import NOTEBOOKS, ROOT, notebook_paths, run_nbdev, run_notebook
from tools.readme import readme_files

HAND_WRITTEN = ["pyproject.toml", "w2v_notes/__init__.py", "w2v_notes/py.typed"]
CACHES = {"__pycache__", ".ipynb_checkpoints"}


def sources(root):
    """The files in nbs/ and w2v_notes/, by their path from `root`."""
    paths = [*root.glob("nbs/**/*"), *root.glob("w2v_notes/**/*")]
    kept = [path for path in paths if path.is_file() and CACHES.isdisjoint(path.parts)]
    return {path.relative_to(root).as_posix(): path for path in kept}


def stamps():
    return {name: path.stat().st_mtime_ns for name, path in sources(ROOT).items()}


@pytest.mark.parametrize("path", notebook_paths(), ids=lambda path: path.relative_to(NOTEBOOKS).as_posix())
def test_notebook_runs_and_changes_no_file(path):
    before = stamps()
    if failure := run_notebook(path):
        pytest.fail(failure, pytrace=False)
    assert stamps() == before


def test_a_failed_check_fails_its_notebook(tmp_path):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": "assert 1 > 2, 'wrong ' + 'sign'"}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "wrong.ipynb").write_text(json.dumps(notebook))
    assert "wrong sign" in run_notebook(tmp_path / "wrong.ipynb")


def test_the_package_is_what_the_notebooks_export(tmp_path):
    shutil.copytree(NOTEBOOKS, tmp_path / "nbs")
    (tmp_path / "w2v_notes").mkdir()
    for name in HAND_WRITTEN:
        shutil.copy(ROOT / name, tmp_path / name)
    run_nbdev("export", tmp_path)
    ours, fresh = sources(ROOT), sources(tmp_path)
    assert sorted(ours.keys() - fresh.keys()) == [], "no notebook exports these files: delete them"
    stale = [
        name
        for name, path in fresh.items()
        if name not in ours or ours[name].read_bytes().splitlines() != path.read_bytes().splitlines()
    ]
    assert stale == [], "run: nbdev-export"


def test_the_readme_is_what_the_index_gives():
    for name, content in readme_files().items():
        current = (ROOT / name).read_bytes().splitlines() == content.splitlines()
        assert current, f"{name} is stale. Run: python -m tools.readme"


def test_the_readme_has_the_current_timings():
    results = json.loads((ROOT / "tests/benchmarks/results/training.json").read_text(encoding="utf-8"))
    headline = results["skipgram-negative"]
    cells = f"| {headline['gensim']['seconds']:.0f} s | {headline['ours']['seconds']:.1f} s |"
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert cells in readme, "run: nbdev-test nbs/index.ipynb --save && python -m tools.readme"


def test_the_readme_lists_every_chapter_and_manual_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    pages = [*NOTEBOOKS.glob("[0-9]*.ipynb"), *NOTEBOOKS.glob("manual/*.ipynb")]
    assert [page.name for page in pages if f"]({page.relative_to(ROOT).as_posix()})" not in readme] == []
