"""Runs `w2v-notes` in this process, for the tests of the command."""

import io
import json
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from w2v_notes.cli.main import main

PROGRAM = [sys.executable, "-c", "import sys; from w2v_notes.cli.main import main; sys.exit(main())"]
SMALL = "--vector-size 20 --sample 0 --epochs 3 --workers 1"


class Result(NamedTuple):
    status: int
    out: str
    err: str


def run(command, stdin=b""):
    out, err = io.StringIO(), io.StringIO()
    piped = io.TextIOWrapper(io.BytesIO(stdin))
    with redirect_stdout(out), redirect_stderr(err), mock.patch.object(sys, "stdin", piped):
        status = main(shlex.split(command))
    return Result(status, out.getvalue(), err.getvalue())


def ok(command, stdin=b""):
    """The stdout of a command that must succeed without a warning."""
    result = run(f"{command} --quiet", stdin)
    assert (result.status, result.err) == (0, "")
    return result.out


def as_json(command, stdin=b""):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(ok(f"{command} --json", stdin), parse_constant=refuse)


def warning(command, stdin=b""):
    """The one warning of a command that must succeed."""
    result = run(f"{command} --quiet", stdin)
    (line,) = result.err.splitlines()
    assert result.status == 0 and line.startswith("w2v-notes: warning: ")
    return line


def files_here():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def error(command, stdin=b"", status=1):
    """The one line of a command that must fail, print no result and change no file."""
    before = files_here()
    result = run(f"{command} --quiet", stdin)
    (line,) = result.err.splitlines()
    assert (result.status, result.out) == (status, "") and line.startswith("w2v-notes: error: ")
    assert "unexpected" not in line and files_here() == before
    return line


def write_lines(name, lines, encoding="utf-8"):
    Path(name).write_bytes("".join(f"{line}\n" for line in lines).encode(encoding))
