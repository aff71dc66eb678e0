"""Install the last commit in clean environments outside the checkout, and use it in each.

The environments have no compiler on PATH and no development packages. Needs uv, Git and a POSIX system.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tools.notebooks import ROOT

_CASES = ("wheel", "sdist", "git", "read-only", "oldest")
# These install the same code and dependencies, so they share a home folder and compile only once.
_ALIKE = ("wheel", "sdist", "git")
_NOBODY = 65534


def _run(*command: str | Path, **options: Any) -> None:
    subprocess.run(command, check=True, **options)


def _build(folder: Path) -> dict[str, list[str | Path]]:
    "Build the last commit in `folder`. Gives each case's arguments for `uv pip install`."
    clone = folder / "clone"
    _run("git", "clone", "--quiet", ROOT, clone)
    _run("uv", "build", "--quiet", "--out-dir", folder, clone)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    return {
        "wheel": [wheel],
        "sdist": [sdist],
        "git": [f"git+{clone.as_uri()}"],
        "read-only": [wheel],
        "oldest": [wheel, "--resolution=lowest-direct", "--requirements", clone / "pyproject.toml"],
    }


def _use(folder: Path, home: Path, read_only: bool) -> None:
    "Run tools/installed_use.py in the environment under `folder`."
    work, venv = folder / "work", folder / "venv"
    home.mkdir(exist_ok=True)
    work.mkdir()
    script = shutil.copy(ROOT / "tools/installed_use.py", work)
    user = {}
    if read_only:
        _run("chmod", "-R", "a+rX,a-w", venv, home)
        if os.geteuid() == 0:  # Root can write anywhere.
            os.chown(work, _NOBODY, _NOBODY)
            user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
    try:
        _run(venv / "bin/python", script, cwd=work, env={"PATH": venv / "bin", "HOME": home}, **user)
    except PermissionError:
        sys.exit("This case runs as an ordinary user, who cannot run this Python. Choose one with --python.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.check_install", description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="as root, one that any user may run")
    parser.add_argument("--only", nargs="+", choices=_CASES, default=_CASES, help="the cases to run")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        folder.chmod(0o755)
        sources = _build(folder)
        for case in arguments.only:
            print(case, flush=True)
            venv = folder / case / "venv"
            _run("uv", "venv", "--quiet", "--python", arguments.python, venv, cwd=folder)
            # Copied, not linked, so that making them read-only leaves uv's cache alone.
            install = ["uv", "pip", "install", "--quiet", "--link-mode=copy", "--python", venv]
            _run(*install, *sources[case], cwd=folder)
            print("  installed; now training, which may have to compile first", flush=True)
            home = folder / "home" if case in _ALIKE else folder / case / "home"
            _use(folder / case, home, read_only=case == "read-only")


if __name__ == "__main__":
    main()
