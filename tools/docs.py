"""Export the package, run the notebooks and store their outputs, then build the README and the site."""

import argparse
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tools.links import link_faults
from tools.notebooks import notebook_paths, run_nbdev, run_notebook
from tools.readme import write_readme
from tools.website import SITE, build_site

_NO_QUARTO = """The site needs Quarto, which is not on PATH. Nothing was changed.
Install it from https://quarto.org/docs/get-started/, or from conda-forge:
    micromamba create -n quarto -c conda-forge quarto
    micromamba run -n quarto uv run python -m tools.docs"""
_NOTEBOOKS_AT_ONCE = 2  # Training and BLAS have threads of their own.


def _store_outputs() -> None:
    with ThreadPoolExecutor(_NOTEBOOKS_AT_ONCE) as pool:
        failures = list(filter(None, pool.map(partial(run_notebook, save=True), notebook_paths())))
    run_nbdev("clean")
    if failures:
        sys.exit("\n".join(failures))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.docs", description=__doc__)
    parser.add_argument("--skip-run", action="store_true", help="use the outputs that the notebooks hold")
    skip_run = parser.parse_args().skip_run
    quarto = shutil.which("quarto") or sys.exit(_NO_QUARTO)
    print("Exporting the package", flush=True)
    run_nbdev("export")
    if not skip_run:
        print(f"Running {len(notebook_paths())} notebooks", flush=True)
        _store_outputs()
    print("Building the README and the site", flush=True)
    write_readme()
    build_site(quarto)
    if faults := link_faults(SITE):
        sys.exit("\n".join(faults))
    print(f"Open {SITE / 'index.html'}")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed with status {error.returncode}")
