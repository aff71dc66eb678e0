"""Render the notebooks' stored outputs as a Quarto site that also works from file://.

`nbdev-docs` is not used: it starts an installer if Quarto is missing, executes every exported cell again,
and hides the code that the internals' pages exist to explain.
"""

import json
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tools.notebooks import NOTEBOOKS, ROOT, Cell, notebook_paths, read_notebook

SITE = ROOT / "_docs"
_SITE_FILES = ("_quarto.yml", "styles.css", "mathml.lua", "offline-search.html")
_SECTIONS = {".": "Tutorial", "manual": "Manual", "reference": "API reference", "internals": "Internals"}
_EXPORTS = {"export", "exports", "exporti"}
_KERNEL = {"kernelspec": {"display_name": "python3", "language": "python", "name": "python3"}}


def _text_cell(source: str, kind: str = "markdown") -> dict[str, Any]:
    return {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True)}


def _page_output(output: dict[str, Any]) -> dict[str, Any]:
    "Given an HTML output, Quarto would load jQuery from another host. The same HTML in Markdown is safe."
    if html := "".join(output.get("data", {}).get("text/html", "")):
        return output | {"data": {"text/markdown": [f"```{{=html}}\n{html}\n```"]}}
    return output


def _page_cell(cell: Cell) -> dict[str, Any]:
    if cell.kind != "code":
        return _text_cell(cell.source.replace("](../CONTRIBUTING.md", "](CONTRIBUTING.md"), cell.kind)
    if cell.source.startswith("show_doc("):
        # As prose, the symbol's heading gets an anchor and a place in the table of contents.
        shown = "\n\n".join("".join(output["data"]["text/markdown"]) for output in cell.outputs)
        return _text_cell(shown.removeprefix("---").lstrip())
    options = {name: value for name, value in cell.directives.items() if value}
    if cell.directives.keys() & _EXPORTS:
        options["classes"] = "exported"
    source = "".join(f"#| {name}: {value}\n" for name, value in options.items()) + cell.source
    outputs = [_page_output(output) for output in cell.outputs]
    return _text_cell(source, "code") | {"execution_count": None, "outputs": outputs}


def page(path: Path) -> dict[str, Any]:
    "The notebook at `path` as Quarto should see it. Only the internals show their `#| export` cells."
    notebook = read_notebook(path)
    hidden = set() if path.parent.name == "internals" else {"export", "exporti"}
    shown = [c for c in notebook.cells if c.source and not c.hidden and not c.directives.keys() & hidden]
    front_matter = (
        f"---\ntitle: {json.dumps(notebook.title, ensure_ascii=False)}\n"
        f"description: {json.dumps(notebook.summary, ensure_ascii=False)}\n---"
    )
    cells = [_text_cell(front_matter, "raw"), *map(_page_cell, shown)]
    return {"cells": cells, "metadata": _KERNEL, "nbformat": 4, "nbformat_minor": 4}


def sidebar(folder: Path = NOTEBOOKS) -> list[dict[str, Any]]:
    "A section for each folder of notebooks. Chapters are numbered, and internals grouped by subpackage."
    sections: dict[str, list[dict[str, Any]]] = {name: [] for name in _SECTIONS}
    subpackages = defaultdict(list)
    for path in notebook_paths(folder):
        notebook, relative = read_notebook(path), path.relative_to(folder)
        section, entry = relative.parent.as_posix(), {"href": relative.as_posix(), "text": notebook.title}
        if section == "internals" and notebook.module:
            subpackages[notebook.module.partition(".")[0]].append(entry)
        elif section != ".":
            sections.setdefault(section, []).append(entry)
        elif number := re.match(r"\d+", path.name):
            sections[section].append(entry | {"text": f"{int(number[0])}\\. {notebook.title}"})
    sections["internals"] += [{"section": name, "contents": pages} for name, pages in subpackages.items()]
    return [
        {"href": "index.ipynb", "text": "Overview"},
        *({"section": _SECTIONS.get(name, name), "contents": pages} for name, pages in sections.items()),
        {"href": "CONTRIBUTING.md", "text": "Contributing"},
    ]


def _stage(project: Path) -> None:
    for path in notebook_paths():
        staged = project / path.relative_to(NOTEBOOKS)
        staged.parent.mkdir(parents=True, exist_ok=True)
        staged.write_text(json.dumps(page(path)), encoding="utf-8")
    for name in _SITE_FILES:
        shutil.copy(NOTEBOOKS / name, project)
    guide = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    (project / "CONTRIBUTING.md").write_text(guide.replace("](nbs/", "]("), encoding="utf-8")
    (project / "sidebar.yml").write_text(json.dumps({"website": {"sidebar": {"contents": sidebar()}}}))


def _allow_file_urls(site: Path) -> None:
    "Browsers refuse `fetch` and JavaScript modules under file://, so supply plain scripts instead."
    search_index = (site / "search.json").read_text(encoding="utf-8")
    (site / "search-index.js").write_text(f"window.searchIndex = {search_index};", encoding="utf-8")
    # The one module that quarto.js imports is for tab sets, which no page has.
    script = site / "site_libs/quarto-html/quarto.js"
    code = re.sub(r"import \* as tabsets .*", "const tabsets = { init() {} };", script.read_text("utf-8"))
    script.write_text(f"(() => {{\n{code}\n}})();\n", encoding="utf-8")
    for path in site.rglob("*.html"):
        html = re.sub(
            r'<script src="[^"]*" type="module"></script>', _as_plain_script, path.read_text("utf-8")
        )
        # The site's title links to a folder, which only a server turns into its index page.
        path.write_text(re.sub(r'href="([./]+/)"', r'href="\1index.html"', html), encoding="utf-8")


def _as_plain_script(tag: re.Match[str]) -> str:
    return tag[0].replace('type="module"', "defer") if '/quarto.js"' in tag[0] else ""


def build_site(quarto: str) -> None:
    "Replace `SITE` with a new rendering. If Quarto fails, the old one stays."
    with TemporaryDirectory() as folder:
        project = Path(folder)
        _stage(project)
        subprocess.run([quarto, "render", "--no-execute", "--log-level", "warning"], cwd=project, check=True)
        _allow_file_urls(project / "_site")
        shutil.rmtree(SITE, ignore_errors=True)
        shutil.move(project / "_site", SITE)
