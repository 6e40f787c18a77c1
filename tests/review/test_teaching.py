import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit

from fiveshot import InputError, Review
from fiveshot.review import belief
from fiveshot.review.belief import Belief, Sounds
from made_up import KEY, MadeUp


def test_before_any_verdict_the_events_are_the_detectors(tmp_path):
    made = MadeUp(tmp_path)
    expected = made.truth[made.truth["Confidence"] >= 0.5]
    assert made.review.events()["Confidence"].tolist() == expected["Confidence"].tolist()
    assert len(made.review.events(threshold=0.05)) == 600
    assert len(made.review.ask(10)) == 10
    assert not made.table.exists()
    with pytest.raises(InputError, match="between 0 and 1"):
        made.review.events(threshold=50)


def test_thirty_verdicts_judge_thousands_and_a_half_is_then_the_threshold(tmp_path):
    made = MadeUp(tmp_path, 3000)
    before = made.f_measure(made.review.events())
    told = made.teach(30)
    after = made.f_measure(made.review.events())
    assert before < 0.6 < 0.85 < after
    assert after > max(made.f_measure(made.review.events(t)) for t in (0.2, 0.35, 0.65, 0.8)) - 0.03
    assert not told.duplicated(KEY).any()
    kept = told.merge(made.review.events(threshold=0), on=KEY, how="left", suffixes=("_", ""))
    assert kept["Confidence"].fillna(0).tolist() == (told["Verdict"] == "yes").tolist()


def test_unsure_teaches_nothing_and_is_not_asked_again(tmp_path):
    review = MadeUp(tmp_path, 25).review
    events = review.events()
    for expected in (10, 10, 5, 0):
        asked = review.ask(10)
        assert len(asked) == expected
        review.tell(asked.assign(Verdict="unsure"))
    pd.testing.assert_frame_equal(review.events(), events)
    assert review.advice().step == "stop"


def test_a_search_that_found_nothing_can_be_given_its_missed_calls(tmp_path):
    review = MadeUp(tmp_path, 0).review
    assert review.ask().empty and review.sample().empty and review.precision() is None
    call = {"Audiofilename": ["b.wav"], "Starttime": 0.1, "Endtime": 0.3, "Verdict": "yes"}
    review.tell(pd.DataFrame(call))
    assert review.save()[0]["Endtime"].tolist() == [0.3]


def test_labels_take_turns_and_learn_apart(tmp_path):
    made = MadeUp(tmp_path, labels=("owl", "fox"))
    assert made.review.ask(6)["Label"].tolist() == ["owl", "fox"] * 3
    assert set(made.teach(10, "OWL")["Label"]) == {"owl"}
    table = made.review.candidates()
    is_changed = ~np.isclose(table["Confidence"], table["FirstConfidence"])
    assert set(table["Label"][is_changed]) == {"owl"}
    assert set(made.review.ask(10)["Label"]) == {"fox"}
    with pytest.raises(InputError, match="no label 'bat'"):
        made.review.ask(label="bat")


def test_a_saved_target_counts_each_verdict_once(tmp_path):
    made = MadeUp(tmp_path)
    made.teach(20)
    made.answer(made.review.sample(5))
    target = made.review.target()
    assert target.verdict_count == 20
    again = Review(replace(made.review.search, target=target))
    assert again.target().verdict_count == 20
    np.testing.assert_allclose(
        again.candidates()["Confidence"], made.review.candidates()["Confidence"], atol=1e-4
    )


def random_sounds(count):
    rng = np.random.default_rng(0)
    positions = rng.normal(0, 0.6, (count, 3)).astype(np.float32)
    logits = rng.normal(0, 4, count).astype(np.float32)
    return Sounds(positions, logits, rng.integers(4, size=count)), positions[:, 0] > 0


def test_the_belief_is_the_gaussian_processes_most_probable_function():
    sounds, is_call = random_sounds(40)
    root = np.linalg.cholesky(sounds.covariance(sounds).astype(float) + 1e-5 * np.eye(40))

    def logits(white):
        return belief.TRUST * sounds.logits + root @ white

    def loss(white):
        return white @ white / 2 - log_expit(np.where(is_call, 1, -1) * logits(white)).sum()

    expected = logits(minimize(loss, np.zeros(40)).x)
    np.testing.assert_allclose(Belief(sounds, is_call).logits(sounds), expected, atol=0.02)


def test_more_verdicts_than_anchors_all_count(monkeypatch):
    monkeypatch.setattr(belief, "MOST_ANCHORS", 20)
    sounds, is_call = random_sounds(1000)

    def accuracy(count):
        logits = Belief(sounds[:count], is_call[:count]).logits(sounds[500:])
        return np.mean((logits > 0) == is_call[500:])

    assert accuracy(20) < 0.85 < 0.93 < accuracy(500)


def test_a_review_does_not_load_torch():
    code = "import sys; from fiveshot import Review; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
