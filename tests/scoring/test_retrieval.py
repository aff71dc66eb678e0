"""Judgements as people save them give the clean file's score."""

import pytest

from w2v_notes import SentenceIndex
from w2v_notes.evaluation import retrieval

INDEX = SentenceIndex().add(["cat cat", "cat dog", "owl"], ids=["1", "2", "3"])
SECOND_PLACE = pytest.approx(0.63093, abs=1e-5)  # 1 / log2(3)


def ndcg(tmp_path, text):
    (tmp_path / "judged.csv").write_text(text)
    return retrieval(INDEX, {"7": "cat"}, tmp_path / "judged.csv")["words"].ndcg


@pytest.mark.parametrize("name", ["score", "rating", "is_relevant", "Relevance"])
def test_a_row_that_is_judged_0_is_not_relevant(tmp_path, name):
    assert ndcg(tmp_path, f"query_id,doc_id,{name}\n7,1,0\n7,2,1\n") == SECOND_PLACE


def test_an_unknown_column_of_numbers_is_refused(tmp_path):
    with pytest.raises(ValueError, match="verdict_v2"):
        ndcg(tmp_path, "query_id,doc_id,verdict_v2\n7,1,0\n7,2,1\n")


def test_ids_that_went_through_a_data_frame(tmp_path):
    assert ndcg(tmp_path, "query_id,doc_id\n7.0,2.0\n") == SECOND_PLACE
