"""The notebooks are the source: they must run, and all that is made from them must be current."""

import json
import math
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

import pytest
from folders import NOTEBOOKS, PACKAGE, ROOT
from notebooks import NAMES, cells, copy_sources, nbdev, run_notebook, solutions

pytestmark = pytest.mark.slow

TRAINS = re.compile(r"\.fit\(|tutorial_model\(|\.train\(|\.epochs\(|\btrain\(|w2v-notes train")
ABOUT_THE_CPU = re.compile(r"\b(LANES|REGISTERS)\b")
NUMBER = re.compile(r"([-−]?\d+\.?\d*(?:e[-+]?\d+)?)")


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = copy_sources(tmp_path_factory.mktemp("copy"))
    shutil.rmtree(folder / "w2v_notes")  # The notebooks must import the real one.
    return folder


def outputs(name, folder):
    """Each code cell's source, and its outputs by type. Stderr, where Dask logs, is left out."""
    for cell in cells(name, "code", folder):
        printed = "".join(
            "".join(each.get("text", "")) for each in cell["outputs"] if each.get("name") == "stdout"
        )
        data = {
            kind: "".join(each) for output in cell["outputs"] for kind, each in output.get("data", {}).items()
        }
        yield cell["source"], {"printed": printed, **dict(sorted(data.items()))}


def agree(stored, fresh):
    """The same text, with each number within one step of its last decimal, or within rounding."""
    # Newer Pythons leave "typing." out of a signature.
    stored, fresh = (NUMBER.split(each.replace("typing.", "")) for each in (stored, fresh))
    if [each.split() for each in stored[::2]] != [each.split() for each in fresh[::2]]:
        return False
    for one, other in zip(stored[1::2], fresh[1::2], strict=True):
        one, other = (Decimal(each.replace("−", "-")) for each in (one, other))
        last_digit = (
            0 if (place := min(each.as_tuple().exponent for each in (one, other))) >= 0 else 10.0**place
        )
        if not math.isclose(one, other, rel_tol=1e-5 * (place < 0), abs_tol=max(1.01 * last_digit, 1e-6)):
            return False
    return True


def stale_cells(name, fresh_folder):
    """Training magnifies a CPU's rounding, so what follows it is left to the notebook's own checks."""
    has_trained = False
    for (source, stored), (_, fresh) in zip(
        outputs(name, NOTEBOOKS), outputs(name, fresh_folder), strict=True
    ):
        has_trained |= bool(TRAINS.search(source))
        is_reference = re.search(r"^(show_doc|Reference)\(", source, re.MULTILINE)
        is_compared = is_reference or not (has_trained or ABOUT_THE_CPU.search(source))
        if list(stored) != list(fresh):
            yield source
        elif is_compared and "image/png" not in stored:
            yield from (source for kind in stored if not agree(stored[kind], fresh[kind]))


def skip_without_gensim(name):
    """It has no wheels for the newest Pythons."""
    if any(
        re.search(r'(import |from |import_extra\(")gensim', cell["source"]) for cell in cells(name, "code")
    ):
        pytest.importorskip("gensim")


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
def test_a_notebook_and_its_solutions_run_and_give_its_stored_outputs(name, copy):
    skip_without_gensim(name)
    before = set(copy.rglob("*"))
    with added_cells(copy / "nbs" / name, solutions(name)):
        run_notebook(f"nbs/{name}", copy)
    assert set(copy.rglob("*")) == before, "it leaves files behind"
    assert list(stale_cells(name, copy / "nbs")) == [], f"run: nbdev-test nbs/{name} --save"


@pytest.mark.parametrize(
    ("stored", "fresh", "expected"),
    [
        ("accuracy 0.91", "accuracy 0.92", True),
        ("[ 0.5 -0. ] off by 3e-10", "[0.5 0. ] off by 1.2e-09", True),
        ("accuracy 0.91", "accuracy 0.02", False),
        ("accuracy 0.91", "accuracy 0.93", False),
        ("1000000 words", "1000001 words", False),
        ("nearest: cat", "nearest: dog", False),
    ],
)
def test_only_rounding_is_forgiven(stored, fresh, expected):
    assert agree(stored, fresh) == expected


def test_a_changed_output_is_noticed(tmp_path):
    name = "internals/base/checks.ipynb"
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text((NOTEBOOKS / name).read_text("utf-8").replace("not 900", "not 901"), "utf-8")
    assert len(list(stale_cells(name, tmp_path))) == 1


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


HIDDEN = re.compile(r"^#\| (hide|export|exporti|echo: false)$|\Ashow_doc\(", re.MULTILINE)
DEFINES_OUT_OF_SIGHT = re.compile(r"^#\| (hide|export|exporti)$(?!\nfrom nbdev)", re.MULTILINE)


def shown_code(name):
    return "\n".join(cell["source"] for cell in cells(name, "code") if not HIDDEN.search(cell["source"]))


def test_no_page_shows_a_name_that_it_defines_out_of_sight(tmp_path):
    for name in NAMES:
        (tmp_path / f"{name.replace('/', '.')}.py").write_text(shown_code(name), "utf-8")
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", tmp_path]
    assert (found := subprocess.run(command, capture_output=True, text=True)).returncode == 0, found.stdout


@pytest.mark.parametrize(
    "name",
    [name for name in NAMES if any(DEFINES_OUT_OF_SIGHT.search(cell["source"]) for cell in cells(name))],
)
def test_the_code_that_a_page_shows_runs_by_itself(name, copy, tmp_path):
    """Other pages hide no more than a table's or a figure's code, so running the notebook has done this."""
    skip_without_gensim(name)
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": shown_code(name)}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "shown.ipynb").write_text(json.dumps(notebook))
    run_notebook(tmp_path / "shown.ipynb", copy)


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
