"""Find, read and run the notebooks."""

import json
import re
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOKS = ROOT / "nbs"

_DIRECTIVE = re.compile(r"#\| *([\w-]+):? *(.*)\n?")
_HEADING = re.compile(r"# (?P<title>.+)\s+> (?P<summary>.+(?:\n>.*)*)\s*")
_RUN = """import sys
from nbdev.test import test_nb
passed, _ = test_nb(sys.argv[1], skip_flags=["notest"], save=sys.argv[2] == "True")
sys.exit(not passed)"""
_LONGEST_RUN_SECONDS = 900


@dataclass
class Cell:
    "A notebook cell, with its `#|` directives taken off the top of its source."

    kind: str
    source: str
    directives: dict[str, str]
    outputs: list[dict[str, Any]]

    @property
    def hidden(self) -> bool:
        return bool(self.directives.keys() & {"hide", "default_exp"})


@dataclass
class Notebook:
    "A notebook's opening `# Title` and `> summary`, and the cells after them."

    title: str
    summary: str
    cells: list[Cell]

    @property
    def module(self) -> str:
        "The module that the notebook exports, less the package's name; empty if there is none."
        return next((c.directives["default_exp"] for c in self.cells if "default_exp" in c.directives), "")


def notebook_paths(folder: Path = NOTEBOOKS) -> list[Path]:
    "Every notebook under `folder`. Like nbdev, this skips names that start with a dot or an underscore."
    found = sorted(folder.rglob("*.ipynb"))
    return [path for path in found if not any(part[0] in "._" for part in path.relative_to(folder).parts)]


def _read_cell(stored: dict[str, Any]) -> Cell:
    source, directives = "".join(stored["source"]), {}
    while directive := _DIRECTIVE.match(source):
        directives[directive[1]] = directive[2].strip()
        source = source[directive.end() :]
    return Cell(stored["cell_type"], source.strip("\n"), directives, stored.get("outputs", []))


def read_notebook(path: Path) -> Notebook:
    first, *rest = map(_read_cell, json.loads(path.read_text(encoding="utf-8"))["cells"])
    heading = _HEADING.match(first.source)
    if not heading:
        raise ValueError(f"{path} must open with '# Title' and then '> a summary'")
    first.source = first.source[heading.end() :]
    return Notebook(heading["title"], heading["summary"].replace("\n>", ""), [first, *rest])


def run_notebook(path: Path, *, save: bool = False) -> str | None:
    "Execute a notebook in a new process, storing its outputs if `save`. Returns what went wrong, or None."
    command = [sys.executable, "-c", _RUN, str(path), str(save)]
    try:
        run = subprocess.run(
            command,
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_LONGEST_RUN_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"{path} was stopped after {_LONGEST_RUN_SECONDS} seconds"
    return f"{path} ended with status {run.returncode}\n{run.stdout}{run.stderr}" if run.returncode else None


def run_nbdev(command: str, root: Path = ROOT) -> None:
    "Run one of nbdev's commands, such as `export`, from this Python's environment, active or not."
    subprocess.run([Path(sysconfig.get_path("scripts"), f"nbdev-{command}")], cwd=root, check=True)
