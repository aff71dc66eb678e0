"""The command's tables, as other programs read them."""

import io
import os
import subprocess

import pandas as pd
from command_line import PROGRAM

from w2v_notes import WordVectors
from w2v_notes.cli.console import print_rows


def test_each_row_stays_a_row_and_text_stays_text(capsys):
    texts = ['"open', "=1+1", "-2+3", 'closed"', "@x", '"both"']
    print_rows((number, -0.5, text) for number, text in enumerate(texts))
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), sep="\t", header=None)
    assert table[2].tolist() == ['"open', "'=1+1", "'-2+3", 'closed"', "'@x", '"both"']
    assert table[1].tolist() == [-0.5] * 6


def test_a_pipe_gets_utf8_in_any_code_page(tmp_path):
    WordVectors(["a", "한글"], [[1, 0], [1, 1]]).save(tmp_path / "v")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([*PROGRAM, "similar", tmp_path / "v", "a"], env=environment)
    assert printed.decode().startswith("한글\t")
