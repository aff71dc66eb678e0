"""The rules of CONTRIBUTING.md: the layout, the layers, the dependencies and the formats' fixtures."""

import ast
import re
import sys
import tomllib
from importlib.util import resolve_name

import pytest
from folders import PACKAGE, ROOT

from w2v_notes import SentenceEncoder, SentenceIndex, TextClassifier, Word2Vec, WordVectors
from w2v_notes.files.native import load_native, save_native

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text(encoding="utf-8"))
    for path in sorted(PACKAGE.rglob("*.py"))
    if not path.name.startswith("_")
}
MAP_ROWS = re.findall(r"^\| (\d+) +\|([^|]+)\|", (ROOT / "CONTRIBUTING.md").read_text("utf-8"), re.MULTILINE)
LAYERS = {f"w2v_notes.{name}": int(n) for n, names in MAP_ROWS for name in re.findall(r"`(.+?)`", names)}


def imported(module, statements):
    """The dotted names that the import statements among `statements` bring into `module`."""
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{source}.{alias.name}" for alias in node.names)


def entry(name):
    """The most specific entry of the module map that holds a dotted name, or None."""
    return max((known for known in LAYERS if f"{name}.".startswith(f"{known}.")), key=len, default=None)


def test_the_map_names_every_module_and_nothing_else():
    assert {entry(module) or module for module in MODULES} == set(LAYERS)


def test_imports_run_down_the_map():
    edges = [
        (module, name)
        for module, tree in MODULES.items()
        for name in imported(module, ast.walk(tree))
        if entry(name)
    ]
    assert ("w2v_notes.train.run", "w2v_notes.train.checkpoint.resume") in edges
    assert [f"{a} imports {b}" for a, b in edges if LAYERS[entry(b)] > LAYERS[entry(a)]] == []


def test_no_module_imports_classes_from_the_top_level():
    # Such an import names no layer, so it would slip past the map.
    classes = {
        f"w2v_notes.{kind.__name__}" for kind in (SentenceEncoder, SentenceIndex, Word2Vec, WordVectors)
    }
    assert [name for name, tree in MODULES.items() if classes & set(imported(name, ast.walk(tree)))] == []


def test_importing_any_module_needs_only_the_declared_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {re.match(r"\w+", requirement)[0] for requirement in project["dependencies"]}
    needed = {
        name.partition(".")[0] for module, tree in MODULES.items() for name in imported(module, tree.body)
    }
    # llvmlite comes with Numba, which pins its version, and Pillow with matplotlib.
    assert needed - sys.stdlib_module_names - declared == {"w2v_notes", "llvmlite", "PIL"}


@pytest.mark.parametrize(
    ("kind", "saved"),
    [
        ("vectors", WordVectors),
        ("word2vec", Word2Vec),
        ("encoder", SentenceEncoder),
        ("index", SentenceIndex),
        ("classifier", TextClassifier),
    ],
)
def test_every_version_of_a_format_has_a_fixture_that_opens(tmp_path, kind, saved):
    def version(path):
        return load_native(path, kind, sys.maxsize).version

    fixtures = sorted(ROOT.glob(f"tests/fixtures/{kind}-*.safetensors"))
    for path in fixtures:
        saved.load(path).save(tmp_path / "now")
    assert set(map(version, fixtures)) == set(range(1, version(tmp_path / "now") + 1))
    save_native(tmp_path / "later", kind, version(tmp_path / "now") + 1, {}, {})
    with pytest.raises(ValueError, match="upgrade"):
        saved.load(tmp_path / "later")
