import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from fiveshot.review.precision import estimate
from made_up import KEY, MadeUp


def drawn(*runs):
    return pd.Series([word for word, count in runs for _ in range(count)])


def test_a_small_sample_of_very_many_gives_the_clopper_pearson_interval():
    found = estimate(drawn(("yes", 32), ("no", 8), ("", 200_000)), 32, 200_000)
    exact = binomtest(32, 40).proportion_ci()
    assert found == pytest.approx((0.8, exact.low, exact.high, 40), abs=1e-3)


def test_what_is_judged_is_known_and_what_is_unsure_counts_both_ways():
    assert estimate(drawn(("yes", 6), ("no", 4)), 26, 0) == (1, 1, 1, 10)
    assert estimate(drawn(("yes", 6), ("no", 2), ("unsure", 2)), 8, 2) == pytest.approx(
        (0.94, 0.8, 1, 8)
    )
    assert estimate(drawn(("unsure", 2), ("", 5)), 3, 7) is None


def test_a_verdict_far_beyond_the_sample_is_not_part_of_it():
    assert estimate(drawn(("yes", 20), ("", 500), ("no", 1), ("", 9)), 20, 509).checked == 20


@pytest.mark.parametrize(("count", "share"), [(80, 0.6), (2000, 0.9)])
def test_the_interval_covers_though_the_hard_ones_get_no_answer(count, share):
    rng, covered = np.random.default_rng(0), []
    for _ in range(100):
        is_call = rng.random(count) < share
        words = np.where(is_call, "yes", np.where(rng.random(count) < 0.4, "unsure", "no"))
        words[40:] = ""
        stands, confirmed = words != "no", (words == "yes").sum()
        found = estimate(pd.Series(words), confirmed, stands.sum() - confirmed)
        covered.append(found.low <= is_call[stands].mean() <= found.high)
    assert np.mean(covered) >= 0.95


def test_the_sample_corrects_its_own_events_and_teaches_nothing(tmp_path):
    made = MadeUp(tmp_path, 3000)
    made.teach(10)
    before = made.review.candidates()
    assert made.review.precision() is None
    told = made.answer(made.review.sample(60))
    after = made.review.candidates()
    assert (after["Confidence"] != before["Confidence"]).sum() == 60
    assert told["IsEvent"].all() and (told["Purpose"] == "sample").all()
    found = made.review.precision()
    assert found.checked == 60
    share, events = (told["Verdict"] == "yes").mean(), after[after["IsEvent"]]
    assert found.estimate == pytest.approx(np.where(events["Verdict"] == "yes", 1, share).mean())
    assert found.low < found.estimate < found.high < found.low + 0.3
    assert made.review.sample(5).merge(told, on=KEY).empty


def test_a_lower_threshold_widens_the_interval_until_the_new_events_are_sampled(tmp_path):
    made = MadeUp(tmp_path, 3000)
    made.review.threshold = 0.85
    made.answer(made.review.sample(40))
    made.review.threshold = 0.1
    truth, stale = made.are_calls(made.review.events()).mean(), made.review.precision()
    made.answer(made.review.sample(80))
    fresh = made.review.precision()
    assert stale.low < fresh.low < truth < fresh.high < stale.high
    assert fresh.checked > 80


def test_the_advice_leads_from_teaching_through_the_sample_to_a_figure(tmp_path):
    made, steps = MadeUp(tmp_path, 3000), []
    while (advice := made.review.advice()).step != "stop":
        steps.append(advice.step)
        made.answer((made.review.ask if advice.step == "teach" else made.review.sample)(10))
    assert steps[:3] == ["teach"] * 3 and steps[-3:] == ["sample"] * 3 and len(steps) < 15
    assert str(made.review.precision()) in advice.text


def test_teaching_is_advised_for_as_long_as_it_changes_much(tmp_path):
    made = MadeUp(tmp_path, 3000)
    made.answer(made.truth.nsmallest(20, "Confidence"))
    assert made.review.advice() == (
        "teach",
        "Give 10 more yes or no; the first verdicts teach most.",
    )
    before = made.review.candidates()["IsEvent"]
    made.teach(10)
    after = made.review.candidates()["IsEvent"]
    share = (before != after).sum() / (before | after).sum()
    assert f"the last 10 verdicts changed {share:.0%}" in made.review.advice().text
