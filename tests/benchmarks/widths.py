"""Whole jobs of one epoch at each width of vector, recorded under this CPU's name.

Usage: python tests/benchmarks/widths.py CORPUS.txt [--repeats 3]
"""

import argparse
import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import interleave, record
from jobs import VARIANTS, run_job, write_head
from llvmlite.binding import get_host_cpu_name

from w2v_notes.base.host import WIDTHS


def jobs_by_width(corpus, output, options):
    environments = {lanes: {**os.environ, "W2V_NOTES_LANES": str(lanes)} for lanes in WIDTHS}
    return {
        lanes: partial(run_job, "ours", corpus, output, options | {"epochs": 1}, environment)
        for lanes, environment in environments.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    given, figures = parser.parse_args(), {}
    with TemporaryDirectory() as folder:
        head, output = write_head(given.corpus, Path(folder, "head"), 4_000_000), Path(folder, "vectors")
        for name, (_, options) in VARIANTS.items():
            interleave(jobs_by_width(head, output, options), 1)  # Compiles.
            seconds = interleave(jobs_by_width(given.corpus, output, options), given.repeats)
            figures[name] = {lanes: round(time, 2) for lanes, time in seconds.items()}
    record("widths", {get_host_cpu_name(): figures})


if __name__ == "__main__":
    main()
