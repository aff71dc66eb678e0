"""Help and usage errors."""

import inspect
import subprocess
import sys
from dataclasses import fields

import pytest
from command_line import error, run

from w2v_notes import SentenceEncoder, SentenceIndex, Word2Vec, WordVectors, __version__
from w2v_notes.cli.flags import ENCODER_FLAGS, MODEL_FLAGS
from w2v_notes.cli.parser import build_parser, parse
from w2v_notes.encoder.weightings import EncoderOptions
from w2v_notes.evaluation import analogies
from w2v_notes.train.options import TrainingOptions


def defaults(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in parameters if each.default is not each.empty}


def test_help_imports_nothing_heavy():
    commands = [[], ["plot", "words"], *([name] for name in build_parser().commands)]
    script = f"""
import sys
from w2v_notes.cli.main import main
assert not any(main([*command, "--help"]) for command in {commands})
assert main(["train", "--sg"]) == 2
print("loaded:", *sorted({{"numpy", "numba", "scipy", "matplotlib", "tqdm"}} & set(sys.modules)))
"""
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert printed.count("usage: w2v-notes") == len(commands) and printed.endswith("loaded:\n")


def test_help_shows_the_librarys_defaults_and_choices():
    for command, flags, options, library in [
        ("train", MODEL_FLAGS, TrainingOptions, Word2Vec),
        ("embed", ENCODER_FLAGS, EncoderOptions, SentenceEncoder),
    ]:
        assert set(flags) == set(defaults(library)) <= set(vars(parse([command, "a", "b", "-o", "c"])))
        shown = " ".join(run(f"{command} --help").out.split())
        for each in fields(options):
            assert each.default == defaults(library)[each.name]
            meaning = each.metadata["meaning"]
            assert (
                meaning + f" (default: {each.default})" * bool(each.default and "by default" not in meaning)
                in shown
            )
    assert "--loss {negative,hierarchical,softmax}" in run("train --help").out
    assert parse(["similar", "v", "w"]).topn == defaults(WordVectors.most_similar)["topn"]
    assert parse(["search", "i", "q"]).topn == defaults(SentenceIndex.search)["topn"]
    assert parse(["evaluate", "v"]).restrict_vocab == defaults(analogies)["restrict_vocab"]


def test_no_arguments_and_version():
    assert run("") == run("--help")
    assert run("--version") == (0, f"w2v-notes {__version__}\n", "")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("trian", "invalid choice"),
        ("plot", "required"),
        ("train c", "-o/--output"),
        ("train c -o v --window five", "--window: invalid int"),
        ("train c -o v --sg 1", 'use --architecture "skipgram"'),
        ("train c -o v --size=300", "use --vector-size"),
        ("train c -o v --min_count 1", "use --min-count"),
        ("train c -output v", "use --output"),
        ("train -train c -o v", "no option -train (see"),
        ("train c -o v --quite", "use --quiet"),
        ("train c -o v --win 3", "no option --win"),
        ("train c -o v --continue-from m --initial-vectors i", "not allowed with"),
        ("analogy v a b c d", "unrecognized arguments: d"),
    ],
)
def test_usage_errors(command, cause):
    assert cause in error(command, status=2)
