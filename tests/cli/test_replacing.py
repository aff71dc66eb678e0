"""Without `--force`, an output replaces only a file of its own kind."""

import shutil
from pathlib import Path

import pytest
from command_line import SMALL, error, ok, write_lines
from topic_corpus import topic_lines

WRITERS = {
    "vectors": "convert ../v {}",
    "model": f"train ../text -o v --save-model {{}} {SMALL}",
    "encoder": "embed ../v ../text -o rows.npy --save-encoder {}",
    "index": "index ../v ../text -o {}",
}
OTHERS = {
    "corpus": "the cat sat\non the mat\n",
    "walks": "1 2 3\n4 5 6\n",
    "ratings": "tiger cat 7.35\nbook paper 7.46\n",
    "scores": "a 0.5 0.25\nb 1.5 2.5\n",
    "paper": "%PDF-1.4 about Matplotlib",
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    (folder / "kinds").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_lines("text", topic_lines(300))
        ok(f"train text -o v {SMALL}")
        patch.chdir("kinds")
        for kind, command in WRITERS.items():
            ok(command.format(kind))
        for kind, content in OTHERS.items():
            Path(kind).write_text(content)
    return folder


@pytest.fixture(autouse=True)
def copied(made, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "copy") / "kinds")


@pytest.mark.parametrize("written", WRITERS)
def test_each_kind_onto_each_other(written):
    for found in [*WRITERS, *OTHERS]:
        if found == written != "index":
            ok(WRITERS[written].format(found))
        else:
            assert "--force" in error(WRITERS[written].format(found))
    ok(WRITERS[written].format("corpus") + " --force")
    assert Path("corpus").read_bytes() == Path(written).read_bytes()


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(("convert ../v {}", name) for name in ("a.txt", "a.bin", "a.vec.gz")),
        ("convert ../v {} --format glove", "a.txt"),
        ("embed ../v ../text -o {}", "a.npy"),
        *(("plot loss model -o {}", name) for name in ("a.png", "a.svg", "a.pdf")),
    ],
)
def test_a_command_may_run_again_but_spares_another_file_of_that_name(command, name):
    Path(name).touch()
    ok(command.format(name)), ok(command.format(name))
    for other in ("corpus", "ratings", "paper", "index"):
        shutil.copy(other, name)
        assert "--force" in error(command.format(name))


def test_an_index_is_replaced_only_by_an_update_of_itself():
    shutil.copy("index", "another")
    assert "--force" in error("index index ../text -o another")
    ok("index index ../text -o index")


def test_a_projector_folder_spares_other_tables():
    ok("convert ../v board --format projector"), ok("convert ../v board --format projector")
    write_lines("metadata.tsv", ["mine"])
    assert "--force" in error("convert ../v . --format projector")


def test_a_second_file_or_id_column_does_not_displace_the_first():
    for flags in ("--ids-from walks --ids-from corpus", "--ids-from walks --id-column 0 --id-column 1"):
        assert "only once" in error(f"remove index {flags}", status=2)
