"""A first sync of a folder of mixed documents, and a second with nothing changed.

python tests/benchmarks/documents.py CORPUS
"""

import argparse
import json
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import wrap
from unittest import mock

from harness import record

from w2v_notes import SentenceIndex
from w2v_notes.documents import reading

sys.path.append(str(Path(__file__).parents[1]))
from office_files import write_pdf, write_word

FILES, PARAGRAPHS = 3000, 10


def write(path, paragraphs):
    if path.suffix == ".pdf":
        write_pdf(path, [wrap(" ".join(half), 90) for half in (paragraphs[:5], paragraphs[5:])])
    elif path.suffix == ".docx":
        write_word(path, {f"Part {number}": text for number, text in enumerate(paragraphs)})
    else:
        texts = {
            ".html": "".join(f"<div class='part'><h2>Part</h2><p>{text}</p></div>\n" for text in paragraphs),
            ".ipynb": json.dumps(
                {"cells": [{"cell_type": "markdown", "source": text} for text in paragraphs]}
            ),
            ".md": "".join(f"## Part\n\n{text}\n\n" for text in paragraphs),
            ".txt": "\n\n".join(paragraphs),
        }
        path.write_text(texts[path.suffix], encoding="utf-8")


def timed_sync(open_index, folder, output):
    """From opening the index to saving it."""
    with mock.patch.object(reading, "_parse", wraps=reading._parse) as parse:
        start = time.perf_counter()
        index = open_index().sync(folder, progress=False)
        index.save(output)
        return {
            "seconds": round(time.perf_counter() - start, 2),
            "parsed": parse.call_count,
            "passages": len(index),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    lines = iter(parser.parse_args().corpus.read_text(encoding="utf-8").splitlines())
    SentenceIndex().add(["Loads the compiled code."])
    with TemporaryDirectory() as scratch:
        folder, output = Path(scratch, "docs"), Path(scratch, "index")
        folder.mkdir()
        for number, suffix in zip(range(FILES), cycle([".pdf", ".docx", ".html", ".ipynb", ".md", ".txt"])):
            write(folder / f"{number}{suffix}", list(islice(lines, PARAGRAPHS)))
        first = timed_sync(SentenceIndex, folder, output)
        second = timed_sync(lambda: SentenceIndex.load(output), folder, output)
        megabytes = sum(file.stat().st_size for file in folder.iterdir()) // 10**6
    record("documents", {"files": FILES, "megabytes": megabytes, "first": first, "second": second})
