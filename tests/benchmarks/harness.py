"""What the benchmark scripts share: interleaved timing and the results files."""

import json
import os
import platform
import statistics
import time
from importlib.metadata import version
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

# In the package, so that pages run anywhere.
RESULTS = Path(__file__).parents[2] / "w2v_notes/tutorial/results"


def interleave(jobs, repeats):
    """Run the named jobs in turn, `repeats` times over, and give each one's median seconds.

    A shared machine drifts, so only jobs that took turns can be compared.
    """
    seconds = {name: [] for name in jobs}
    for _ in range(repeats):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def machine():
    """The hardware and software that a figure was measured on."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return {
        "cpu": names[0] if names else platform.processor(),
        "cpu_family": get_host_cpu_name(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
        **{package: version(package) for package in ("numpy", "numba", "gensim")},
    }


def record(name, figures):
    """Print `figures` and merge them into results/NAME.json, which the manual reads."""
    print(json.dumps(figures, indent=1, ensure_ascii=False), flush=True)
    path = RESULTS / f"{name}.json"
    earlier = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    RESULTS.mkdir(exist_ok=True)
    merged = {**earlier, **figures, "machine": machine()}
    path.write_text(json.dumps(merged, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
