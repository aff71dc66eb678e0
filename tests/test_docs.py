"""The docs command and its parts, as far as they can be tested without Quarto."""

import json
import os
import re
import subprocess
import sys

import pytest

from tools import notebooks
from tools.links import link_faults
from tools.notebooks import ROOT, notebook_paths, read_notebook
from tools.readme import readme_files
from tools.website import page, sidebar

LINK = re.compile(r"\]\((?![a-z]+:|#)([\w./-]+\.\w+)(?:#[^)]*)?\)")


def write_notebook(path, *cells):
    """Each cell is Markdown, or a pair of code and its output's data."""
    stored = [
        {"cell_type": "markdown", "source": cell}
        if isinstance(cell, str)
        else {"cell_type": "code", "source": cell[0], "outputs": [{"data": data} for data in cell[1:]]}
        for cell in cells
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"cells": stored}))
    return path


@pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")
@pytest.mark.parametrize("options", [[], ["--skip-run"]])
def test_without_quarto_the_command_stops_first_and_installs_nothing(tmp_path, options):
    for installer in ("curl", "sudo", "dpkg"):
        (tmp_path / installer).write_text(f'#!/bin/sh\n: > "{tmp_path}/started"\n')
        (tmp_path / installer).chmod(0o755)
    generated = [ROOT / "README.md", ROOT / "w2v_notes/_modidx.py"]
    before = [path.stat().st_mtime_ns for path in generated]
    command = [sys.executable, "-m", "tools.docs", *options]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | {"PATH": str(tmp_path)}, capture_output=True)
    assert (run.returncode, run.stdout) == (1, b"")
    assert b"quarto.org" in run.stderr
    assert not (tmp_path / "started").exists()
    assert [path.stat().st_mtime_ns for path in generated] == before


def test_broken_links_anchors_and_outside_resources_are_reported(tmp_path):
    (tmp_path / "manual").mkdir()
    (tmp_path / "index.html").write_text('<h2 id="start">Start</h2><a href="#start"></a><a href="#end"></a>')
    (tmp_path / "manual/cli.html").write_text(
        '<a href="../index.html#start"></a><a href="https://example.org/paper"></a>'
        '<a href="index.html"></a><img src="gone.png"><script src="https://example.org/x.js"></script>'
    )
    assert link_faults(tmp_path) == [
        "index.html: broken anchor: #end",
        "manual/cli.html: broken link: index.html",
        "manual/cli.html: broken link: gone.png",
        "manual/cli.html: loads from another host: https://example.org/x.js",
    ]


def test_a_notebook_that_never_ends_is_one_failure(monkeypatch):
    monkeypatch.setattr(notebooks, "_RUN", "import threading; threading.Event().wait()")
    monkeypatch.setattr(notebooks, "_LONGEST_RUN_SECONDS", 0.1)
    assert notebooks.run_notebook("a.ipynb") == "a.ipynb was stopped after 0.1 seconds"


def test_relative_links_in_the_sources_lead_to_files():
    texts = {ROOT / name: (ROOT / name).read_text("utf-8") for name in ("README.md", "CONTRIBUTING.md")}
    for path in notebook_paths():
        texts[path] = "\n".join(cell.source for cell in read_notebook(path).cells if cell.kind == "markdown")
    links = [(path, link) for path, text in texts.items() for link in LINK.findall(text)]
    assert len(links) > 20
    assert [f"{path.name}: {link}" for path, link in links if not (path.parent / link).exists()] == []


def test_the_reference_has_its_outputs_stored():
    # The site shows only stored outputs, so a signature without one would silently be missing.
    cells = [(path, cell) for path in notebook_paths() for cell in read_notebook(path).cells]
    signatures = [(path, cell) for path, cell in cells if cell.source.startswith("show_doc(")]
    assert signatures
    assert {path.name for path, cell in signatures if not cell.outputs} == set()


@pytest.mark.parametrize(("folder", "shows_export"), [("reference", False), ("internals", True)])
def test_a_page_shows_the_code_that_its_folder_calls_for(tmp_path, folder, shows_export):
    cells = [("#| default_exp a",), ("#| hide\nsecret",), ("#| export\nplumbing",), ("#| exports\ntaught",)]
    shown = json.dumps(page(write_notebook(tmp_path / folder / "a.ipynb", "# A\n\n> About a.", *cells)))
    assert "taught" in shown and "secret" not in shown and "default_exp" not in shown
    assert ("plumbing" in shown) == shows_export


def test_the_sidebar_follows_the_folders(tmp_path):
    write_notebook(tmp_path / "02_b.ipynb", "# B\n\n> b")
    write_notebook(tmp_path / "internals/30_c.ipynb", "# C\n\n> c", ("#| default_exp io.c",))
    sections = {entry.get("section"): entry.get("contents") for entry in sidebar(tmp_path)}
    assert sections["Tutorial"] == [{"href": "02_b.ipynb", "text": "2\\. B"}]
    assert sections["Internals"] == [
        {"section": "io", "contents": [{"href": "internals/30_c.ipynb", "text": "C"}]}
    ]


def test_the_readme_has_outputs_and_links_from_the_root(tmp_path):
    index = write_notebook(
        tmp_path / "index.ipynb",
        "# T\n\n> Summary.\n\n[a](01_a.ipynb#x) [b](../LICENSE) [c](https://example.org)",
        ("1 + 1", {"text/plain": "2"}),
        ("#| echo: false\nplot()", {"image/png": "UE5H"}),
        "<!-- The README ends here. -->\nNotation",
    )
    files = readme_files(index)
    assert files[".github/readme-1.png"] == b"PNG"
    assert files["README.md"].decode().split("\n\n")[1:] == [
        "# T",
        "Summary.",
        "[a](nbs/01_a.ipynb#x) [b](LICENSE) [c](https://example.org)",
        "```python\n1 + 1\n```",
        "```text\n2\n```",
        "![](.github/readme-1.png)\n",
    ]
