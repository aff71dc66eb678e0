"""`predict` gives back the frequencies of the pairs that the model was trained on."""

import numpy as np
import pytest
from command_line import as_json, error
from topic_corpus import VARIANTS, small_model, topic_lines

from w2v_notes import Word2Vec

SHARES = {"milk": 0.6, "jam": 0.3, "tea": 0.1}


@pytest.mark.parametrize("sample", [0, 0.03])
@pytest.mark.parametrize(("architecture", "loss"), VARIANTS)
def test_probabilities_are_those_of_the_text(architecture, loss, sample):
    others = np.random.default_rng(0).choice(list(SHARES), 20_000, p=list(SHARES.values()))
    baskets = [basket for other in others for basket in (["bread", other], ["soap", "tea"])]
    model = small_model(architecture=architecture, loss=loss, sample=sample).fit(baskets, progress=False)
    expected = dict(model.predict("Bread", among=SHARES))
    assert list(expected) == list(SHARES)
    assert np.divide(list(expected.values()), sum(expected.values())) == pytest.approx(
        list(SHARES.values()), abs=0.06
    )


def test_words_are_read_as_queries_are(tmp_path, monkeypatch):
    model = small_model(subwords=(3, 4)).fit(topic_lines(1500), progress=False)
    best = model.predict(["t1w1", "t1w2", "???"], topn=10**12)
    assert best == model.predict("T1W1, t1w2!", topn=99) and len(best) == 94
    assert {word[:2] for word, _ in best[:5] + model.predict(["t1w1x"], topn=3)} == {"t1"}
    with pytest.raises(KeyError, match="not in the vocabulary"):
        model.predict(["zzz"])
    with pytest.raises(ValueError, match="not been trained"):
        Word2Vec().predict("cat")
    monkeypatch.chdir(tmp_path)
    model.save("model"), model.vectors().save("vectors")
    assert as_json("expect model t1w1 t1w2 --topn 1") == [best[0]._asdict()]
    assert "--save-model" in error("expect vectors t1w1")
