"""Write README.md and its figures from the stored outputs of nbs/index.ipynb. Needs no Quarto."""

import base64
import posixpath
import re
from itertools import takewhile
from pathlib import Path
from typing import Any

from tools.notebooks import NOTEBOOKS, ROOT, Cell, read_notebook

_NOTICE = "<!-- Written from nbs/index.ipynb by `python -m tools.readme`. Edit the notebook. -->"
_END = "<!-- The README ends here. -->"
_RELATIVE_LINK = re.compile(r"(?<=\]\()(?![a-z]+:|#)[^)\s]+")


def _from_root(markdown: str) -> str:
    "`markdown`, written for nbs/, with its links made relative to the project's root."
    return _RELATIVE_LINK.sub(lambda link: posixpath.normpath(f"nbs/{link[0]}"), markdown)


def _output(cell: Cell, output: dict[str, Any], figures: dict[str, bytes]) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        name = f".github/readme-{len(figures) + 1}.png"
        figures[name] = base64.b64decode("".join(data["image/png"]))
        description = cell.directives.get("fig-alt", "").strip('"')
        return f"![{description}]({name})"
    if "text/markdown" in data:
        return _from_root("".join(data["text/markdown"]))
    return f"```text\n{''.join(output.get('text') or data['text/plain']).rstrip()}\n```"


def readme_files(index: Path = NOTEBOOKS / "index.ipynb") -> dict[str, bytes]:
    "The content of the README and of its figures, by path from the project's root."
    notebook = read_notebook(index)
    blocks = [_NOTICE, f"# {notebook.title}", notebook.summary]
    figures: dict[str, bytes] = {}
    for cell in takewhile(lambda cell: not cell.source.startswith(_END), notebook.cells):
        if cell.kind == "markdown":
            blocks.append(_from_root(cell.source))
        elif not cell.hidden:
            if cell.directives.get("echo") != "false":
                blocks.append(f"```python\n{cell.source}\n```")
            blocks += [_output(cell, output, figures) for output in cell.outputs]
    return {"README.md": ("\n\n".join(filter(None, blocks)) + "\n").encode(), **figures}


def write_readme() -> None:
    for name, content in readme_files().items():
        (ROOT / name).write_bytes(content)


if __name__ == "__main__":
    write_readme()
