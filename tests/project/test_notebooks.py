"""The notebooks are the source: they must run, and all that is made from them must be current."""

import base64
import io
import json
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
from folders import NOTEBOOKS, PACKAGE, ROOT
from notebooks import NAMES, cells, copy_sources, nbdev, run_notebook, solutions

pytestmark = pytest.mark.slow

TRAINS = re.compile(r"\.fit\(|tutorial_model\(|\.train\(|\.epochs\(|\btrain\(|w2v-notes train")
EMBEDDED_IMAGE = re.compile(r"(?<=;base64,)[\w+/=]+")
NUMBER = re.compile(r" *[-+−]?\d[\d.e+-]* *")


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = copy_sources(tmp_path_factory.mktemp("copy"))
    shutil.rmtree(folder / "w2v_notes")  # The notebooks must import the real one.
    return folder


def outputs(name, folder):
    """Each code cell's source, and its outputs as (type, content). Stderr, where Dask logs, is left out."""
    for cell in cells(name, "code", folder):
        printed = "".join(
            "".join(each.get("text", "")) for each in cell["outputs"] if each.get("name") == "stdout"
        )
        data = [
            (kind, "".join(each["data"][kind]))
            for each in cell["outputs"]
            for kind in sorted(each.get("data", {}))
        ]
        yield cell["source"], [("printed", printed), *data]


@pytest.fixture(scope="module")
def same_setup(copy):
    """Whether this CPU and these libraries are those that the stored outputs come from."""
    nbdev("test", "nbs/internals/index.ipynb", "--save", folder=copy)
    stored, fresh = (
        list(outputs("internals/index.ipynb", folder))[-1] for folder in (NOTEBOOKS, copy / "nbs")
    )
    assert "Setup:" in stored[1][0][1]
    return stored == fresh


def agree(kind, stored, fresh, exactly):
    if kind != "image/png":
        # A figure's HTML holds its pixels again, and they are compared through its PNG.
        stored, fresh = EMBEDDED_IMAGE.sub("", stored), EMBEDDED_IMAGE.sub("", fresh)
        return stored == fresh if exactly else NUMBER.sub("0", stored) == NUMBER.sub("0", fresh)
    one, other = (matplotlib.image.imread(io.BytesIO(base64.b64decode(each))) for each in (stored, fresh))
    return not exactly or (one.shape == other.shape and np.abs(one - other).mean() < 1e-4)


def stale_cells(name, fresh_folder, same_setup):
    """On another setup, numbers may differ anywhere, and once a notebook has trained a model so may words."""
    has_trained = False
    for (source, stored), (_, fresh) in zip(
        outputs(name, NOTEBOOKS), outputs(name, fresh_folder), strict=True
    ):
        has_trained |= bool(TRAINS.search(source))
        exactly = same_setup or source.startswith("show_doc(")
        if [kind for kind, _ in stored] != [kind for kind, _ in fresh]:
            yield source
        elif exactly or not (has_trained or "Setup:" in source):
            pairs = zip(stored, fresh, strict=True)
            yield from (source for (kind, one), (_, other) in pairs if not agree(kind, one, other, exactly))


@contextmanager
def added_cells(path, sources):
    """Within the block, the notebook ends with these code cells."""
    notebook = json.loads(path.read_text("utf-8"))
    length = len(notebook["cells"])
    blank = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    notebook["cells"] += [blank | {"id": f"added{i}", "source": source} for i, source in enumerate(sources)]
    path.write_text(json.dumps(notebook), "utf-8")
    yield
    notebook = json.loads(path.read_text("utf-8"))
    path.write_text(json.dumps(notebook | {"cells": notebook["cells"][:length]}), "utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_and_its_solutions_run_and_give_its_stored_outputs(name, copy, same_setup):
    if name == "manual/gensim.ipynb":
        pytest.importorskip("gensim")
    before = set(copy.rglob("*"))
    with added_cells(copy / "nbs" / name, solutions(name)):
        run_notebook(f"nbs/{name}", copy)
    assert set(copy.rglob("*")) == before, "it leaves files behind"
    assert list(stale_cells(name, copy / "nbs", same_setup)) == [], f"run: nbdev-test nbs/{name} --save"


@pytest.mark.parametrize("same_setup", [True, False])
def test_a_changed_output_is_noticed(tmp_path, same_setup):
    name = "internals/base/checks.ipynb"
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text((NOTEBOOKS / name).read_text("utf-8").replace("not 900", "not ten"), "utf-8")
    assert len(list(stale_cells(name, tmp_path, same_setup))) == 1


def test_a_failed_check_fails_its_notebook(copy, tmp_path):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": "assert 1 > 2, 'wrong ' + 'sign'"}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "wrong.ipynb").write_text(json.dumps(notebook))
    with pytest.raises(AssertionError, match="wrong sign"):
        run_notebook(tmp_path / "wrong.ipynb", copy)


def test_a_wrong_solution_fails_its_notebook(copy, tmp_path):
    path = Path(shutil.copy(NOTEBOOKS / "internals/tutorial/exercises.ipynb", tmp_path))
    wrong = "assert exercise.check(sum), 'wrong ' + 'solution'"
    with added_cells(path, [wrong]), pytest.raises(AssertionError, match="wrong solution"):
        run_notebook(path, copy)


def modules(package):
    return {path.relative_to(package): path.read_text("utf-8") for path in package.rglob("*.py")}


def test_the_package_is_what_the_notebooks_export(tmp_path):
    nbdev("export", folder=copy_sources(tmp_path))
    ours, fresh = modules(PACKAGE), modules(tmp_path / "w2v_notes")
    assert sorted(ours.keys() - fresh.keys()) == [], "no notebook exports these files: delete them"
    assert [name for name in fresh if ours.get(name) != fresh[name]] == [], "run: nbdev-export"


@pytest.mark.skipif(not shutil.which("quarto"), reason="needs Quarto on PATH")
@pytest.mark.parametrize("command", ["readme", "contributing"])
def test_the_markdown_files_are_what_their_notebooks_give(tmp_path, command):
    nbdev(command, folder=copy_sources(tmp_path))
    for path in [tmp_path / f"{command.upper()}.md", *tmp_path.glob(".github/*")]:
        committed = ROOT / path.relative_to(tmp_path)
        assert committed.read_bytes().splitlines() == path.read_bytes().splitlines(), f"run: nbdev-{command}"
