import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import soundfile
import torch

from fiveshot.keywords.figures import write_figures
from fiveshot.keywords.protocol import (
    SWEEP_TRIALS,
    choose_keywords,
    evaluate_reading,
    summarise,
)
from fiveshot.keywords.speech import read_corpus
from fiveshot.keywords.words import FEATURES, WordExamples, assign_roles
from fiveshot.methods.metric.networks import PrototypicalNetwork
from fiveshot.methods.patches.front_end.store import write_spectrogram
from fiveshot.methods.patches.network.encoders import EncoderSettings
from fiveshot.simulation.speech import write_speech

SWC = """<?xml version="1.0" encoding="UTF-8"?>
<article><meta>
<prop key="DC.source.audio.offset" value="0.0" group="audio1"/>
<prop key="DC.source.audio.offset" value="2.5" group="audio2"/>
<prop key="reader.name" value="reader one"/>
</meta><d><p><s>
<t>Zwölf<n pronunciation="Zwölf" start="100" end="600"><ph type="ts"/></n></t>
<t>und<n pronunciation="und"/></t>
<t>21<n pronunciation="ein" start="2600" end="2900"/><n pronunciation="zwanzig"/></t>
</s></p></d></article>"""


def test_swc_articles_join_their_audio_and_drop_unaligned_words(tmp_path):
    (tmp_path / "Zahl").mkdir()
    (tmp_path / "Zahl/aligned.swc").write_text(SWC, encoding="utf-8")
    assert not read_corpus(tmp_path)[0].has_audio
    for name, rate, level in (("audio1", 16_000, 0.25), ("audio2", 44_100, -0.5)):
        soundfile.write(tmp_path / f"Zahl/{name}.flac", np.full(2 * rate, level), rate)
    (reading,) = read_corpus(tmp_path)
    assert reading.reader == "reader one"
    assert reading.words.to_numpy().tolist() == [[0.1, 0.6, "zwölf"], [2.6, 2.9, "ein"]]
    with reading.audio(16_000) as audio:
        heard = audio.read(0, audio.length)[[16_000, 36_000, 56_000]]
        assert (audio.seconds, *heard) == pytest.approx((4.5, 0.25, 0, -0.5), abs=1e-3)


def test_readers_are_split_as_in_the_paper():
    roles = assign_roles([f"r{i}" for i in range(183)] * 2, seed=0)
    assert Counter(roles.values()) == {"training": 138, "validation": 15, "test": 30}


def test_keywords_are_frequent_and_come_one_from_each_bin():
    words = pd.Series([str(count) for count in range(5, 40) for _ in range(count)])
    keywords = choose_keywords(np.random.default_rng(0), words)
    assert [(int(word) - 10) // 3 for word in keywords] == list(range(10))


def test_an_episode_draws_from_one_reader(tmp_path):
    write_speech(tmp_path / "speech", readers=2, seed=0)
    tables = []
    for reading in read_corpus(tmp_path / "speech"):
        with reading.audio(FEATURES.rate) as audio:
            write_spectrogram(tmp_path / f"{reading.name}.h5", audio, FEATURES)
        tables.append(
            reading.words.assign(corpus="a", reader=reading.reader, recording=reading.name)
        )
    examples, rng = WordExamples(pd.concat(tables), tmp_path, 10), np.random.default_rng(0)
    readers = [set(examples.distinct_classes(rng, 10, 10) // 12) for _ in range(20)]
    assert {len(used) for used in readers} == {1}
    assert set.union(*readers) == {0, 1}
    patches = examples.patches(rng, 0, np.arange(7), 51)
    assert patches.shape == (7, 51, 128)
    assert (pickle.loads(pickle.dumps(examples)).patches(rng, 0, np.arange(7), 51) == patches).all()


@pytest.fixture(scope="module")
def scores():
    """Forty words: `same` always sounds the same, and the `noise` words are nothing alike."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    frames = rng.standard_normal((40, 100, 32)).astype("f4")
    frames[::4] = frames[0] + np.where(np.arange(32) < 8, 2, 0)
    labels = ["noise" if i % 4 == 1 else "same" if i % 4 == 0 else f"rare{i}" for i in range(40)]
    words = pd.DataFrame(
        {"start": np.arange(40) + 0.25, "end": np.arange(40) + 0.75, "word": labels}
    )
    network = PrototypicalNetwork(EncoderSettings(kind="cnn", frames=51, pooled=(3, 2)))
    network.requires_grad_(False).eval()
    return pd.DataFrame(evaluate_reading(network, frames.reshape(-1, 32), words, SWEEP_TRIALS, 0))


def test_the_protocol_is_perfect_on_copies_and_near_chance_on_noise(scores):
    by_keyword = scores.query("p == 5 and n == 0 and x == 0").set_index("keyword")
    assert by_keyword.loc["same", "auprc"] == pytest.approx(100)
    assert by_keyword.loc["noise", "auprc"] < 40


def test_recordings_weigh_the_same_however_many_keywords_they_have():
    scores = pd.DataFrame(
        {"run": "a", "recording": ["x", "x", "x", "y"], "auprc": [10, 20, 30, 60]}
    )
    assert summarise(scores, ["run"]).iloc[0].tolist() == ["a", 40, pytest.approx(800**0.5), 2]


def test_the_figures_come_with_their_numbers(scores, tmp_path):
    about = {"run": "best", "method": "protonet", "training": "(10, 5)", "recording": "r"}
    table = write_figures(tmp_path, scores.assign(**about, role="test", corpus="c"), "best", 0.01)
    assert table["corpus"].tolist() == ["c"]
    assert pd.read_csv(tmp_path / "figure_4.csv")["n"].tolist() == [
        "1",
        "5",
        "10",
        "20",
        "50",
        "100",
        "all",
    ]
    assert sorted(path.name for path in tmp_path.glob("*.png")) == [
        f"figure_{i}.png" for i in (3, 4, 5)
    ]
