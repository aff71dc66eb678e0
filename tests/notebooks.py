"""Find, read, copy and run the notebooks."""

import json
import multiprocessing
import os
import re
import shutil
import subprocess
import sysconfig
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from unittest import mock

from folders import NOTEBOOKS, ROOT
from threadpoolctl import threadpool_limits

NAMES = sorted(
    path.relative_to(NOTEBOOKS).as_posix()
    for path in NOTEBOOKS.rglob("*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
)
CHAPTERS = [name for name in NAMES if name[0].isdigit()]
HAND_WRITTEN = ["pyproject.toml", "settings.ini", "w2v_notes/__init__.py", "w2v_notes/py.typed"]


def cells(name, kind=None, folder=NOTEBOOKS):
    """A notebook's cells, each with its source as one string."""
    stored = json.loads((folder / name).read_text(encoding="utf-8"))["cells"]
    return [
        cell | {"source": "".join(cell["source"])} for cell in stored if kind in (None, cell["cell_type"])
    ]


def stored_data(name):
    """Each of a notebook's rich outputs, as its content under each type."""
    outputs = (output for cell in cells(name, "code") for output in cell["outputs"] if "data" in output)
    return [{kind: "".join(content) for kind, content in output["data"].items()} for output in outputs]


def slider_count(name):
    return sum('class="sliders' in data.get("text/html", "") for data in stored_data(name))


def solutions(name):
    """The code in a notebook's folded solutions."""
    prose = "\n".join(cell["source"] for cell in cells(name, "markdown"))
    folds = re.findall(r"<details>.*?</details>", prose, re.DOTALL)
    return [code for fold in folds for code in re.findall(r"```python\n(.*?)```", fold, re.DOTALL)]


def copy_sources(folder):
    """Copy all that nbdev's commands and the notebooks read, so that they can write to `folder` freely."""
    for name in ("nbs", "w2v_notes/tutorial/results"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns(".ipynb_checkpoints"))
    (folder / ".github").mkdir()
    for name in HAND_WRITTEN:
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    return folder


# Importing these takes longer than most notebooks do. None holds any state of ours.
_PRELOADED = ["nbdev.test", "numba.np.arrayobj", "numba.np.arraymath", "scipy.linalg", "matplotlib.figure"]


def _run_here(path, folder):
    from nbdev.test import test_nb

    os.chdir(folder)
    threadpool_limits(1, "blas")  # Idle BLAS threads would spin on the cores that other tests need.
    with redirect_stderr(errors := StringIO()), mock.patch("sys.__stderr__", errors):
        return test_nb(path, basepath=folder, save=True)[0], errors.getvalue()


def run_notebook(path, folder):
    """What `nbdev-test PATH --save` does, in a new process that starts with the large imports done."""
    context = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
    context.set_forkserver_preload(_PRELOADED)
    with ProcessPoolExecutor(1, context) as process:
        passed, errors = process.submit(_run_here, folder / path, folder).result()
    assert passed, errors


def nbdev(command, *arguments, folder):
    """Run one of nbdev's commands from this Python's environment, active or not."""
    program = Path(sysconfig.get_path("scripts"), f"nbdev-{command}")
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 900}
    run = subprocess.run([program, *arguments], cwd=folder, **options)
    assert run.returncode == 0, run.stdout + run.stderr
