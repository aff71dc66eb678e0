"""Read the judged and labelled sets in a benchmark's DATA folder."""

from w2v_notes.files.judgements import read_judgements
from w2v_notes.tables.columns import read_texts, read_with_ids

COLLECTIONS = "cranfield", "cisi", "npl", "covid-faq", "xquad-en"


def collection(folder):
    """The texts and the queries by their ids, and the judgements."""
    texts, queries = (
        {name: text for text, name in read_with_ids(folder / f"{part}.jsonl.xz", ["text"], "id")}
        for part in ("corpus", "queries")
    )
    return texts, queries, read_judgements(folder / "qrels.tsv.xz")


def labelled(path):
    """The texts and the labels of a file of `label TAB text`."""
    return [list(read_texts(path, [column], separator="tab")) for column in (1, 0)]
