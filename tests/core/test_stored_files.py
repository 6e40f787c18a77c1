"""What earlier releases stored still opens, and what is damaged is refused."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from safetensors.numpy import save_file

from fiveshot import Detector, InputError, TargetFile
from fiveshot.audio.samples import AudioArray
from fiveshot.core.model_file import FORMAT_VERSION, ModelFile
from fiveshot.methods.catalogue import load_method
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.spectrogram import Spectrogram
from fiveshot.methods.patches.front_end.store import read_store
from measures import f_measure, times

FORMAT_1 = Path(__file__).parents[1] / "stored/format_1"
TARGET_1 = FORMAT_1.with_name("target_1")


@pytest.mark.parametrize("method", ["adaptive", "dfsl", "protonet", "official", "template"])
def test_a_model_file_of_format_1_finds_the_events_that_it_found(method):
    shots = times(pd.read_csv(FORMAT_1 / "calls.csv"))[:5]
    detector = Detector.load(FORMAT_1 / f"{method}.safetensors")
    events = detector.detect(FORMAT_1 / "calls.flac", shots, complete=True)
    # Matched by overlap, since processors with and without bfloat16 differ in the last digits.
    assert f_measure(events, times(pd.read_csv(FORMAT_1 / f"{method}.events.csv"))) == 1


def test_a_target_of_format_1_finds_the_events_that_it_found():
    target = TargetFile.load(TARGET_1 / "peep.fiveshot")
    assert (len(target.shots), target.verdict_count) == (3, 2)
    events = Detector.load().detect(FORMAT_1 / "calls.flac", target=target)
    assert f_measure(events, times(pd.read_csv(TARGET_1 / "events.csv"))) == 1


def test_a_model_of_format_2_gets_no_vote_and_is_the_same_once_saved_again(tmp_path):
    stored = TargetFile.load(TARGET_1 / "peep.fiveshot").model
    assert stored.format_version == 2
    load_method(stored)[1].save(tmp_path / "model")
    _, model = load_method(ModelFile.load(tmp_path / "model"))
    assert model.settings["detection"]["consensus_weight"] == 0
    assert model.digest == load_method(stored)[1].digest


def test_verdicts_of_format_1_hold_for_a_new_search(tmp_path):
    shutil.copy(TARGET_1 / "found.verdicts.csv", tmp_path)
    shots = pd.read_csv(FORMAT_1 / "calls.csv")[:3].assign(Label="peep")
    events = Detector.load().detect(FORMAT_1 / "calls.flac", shots, output=tmp_path / "found.csv")
    confirmed = events.loc[events["Confidence"] == 1, "Starttime"]
    assert confirmed.tolist() == pytest.approx([3.400158, 5.091080])


def test_a_feature_store_of_format_1_holds_todays_features():
    samples, rate = soundfile.read(FORMAT_1 / "calls.flac", dtype="float32")
    fresh = Spectrogram(AudioArray(samples[:rate], rate), MelSettings())[:]
    with read_store(FORMAT_1 / "first_second.h5") as (stored, settings):
        assert settings == MelSettings()
        # Above the recording's own 5.5 kHz there is only rounding noise.
        np.testing.assert_allclose(stored[:, :96], fresh[:, :96], atol=1e-3)


@pytest.mark.parametrize(("value", "cause"), [(0, "all zeros"), (np.nan, "not numbers")])
def test_blank_weights_are_refused(tmp_path, value, cause):
    model = ModelFile.load(FORMAT_1 / "adaptive.safetensors")
    tensors = model.tensors | {"read_out.weight": model.tensors["read_out.weight"] * value}
    replace(model, tensors=tensors).save(tmp_path / "model")
    with pytest.raises(InputError, match=f"model: the model is damaged; read_out.weight .*{cause}"):
        Detector.load(tmp_path / "model")


def test_one_changed_byte_or_a_lost_end_is_refused(tmp_path):
    ModelFile.load(FORMAT_1 / "adaptive.safetensors").save(path := tmp_path / "model")
    content = path.read_bytes()
    for damaged, cause in (
        (content[:-4] + bytes([content[-4] ^ 1]) + content[-3:], "checksum"),
        (content[:-100], "not all of one"),
    ):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=cause):
            ModelFile.load(path)


WHOLE = {"format_version": 1, "method": "template", "settings": {}, "provenance": {}}


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ("{", "not a fiveshot model file"),
        ("[]", "not a fiveshot model file"),
        (WHOLE | {"format_version": "one"}, "not a fiveshot model file"),
        (WHOLE | {"format_version": 0}, "not a fiveshot model file"),
        (WHOLE | {"format_version": FORMAT_VERSION + 1}, "newer fiveshot"),
        (WHOLE | {"settings": None}, "settings is missing"),
        (WHOLE | {"settings": {"decoding": 3}}, "decoding settings are unreadable"),
        (WHOLE | {"method": "oracle"}, "no method 'oracle'"),
        (WHOLE | {"method": "adaptive"}, "features"),
        (WHOLE | {"method": "dfsl"}, "network|features"),
    ],
)
def test_odd_metadata_is_refused_by_the_files_name(tmp_path, metadata, cause):
    text = metadata if isinstance(metadata, str) else json.dumps(metadata)
    save_file({}, tmp_path / "odd", {"fiveshot": text})
    with pytest.raises(InputError, match=f"odd: .*({cause})"):
        Detector.load(tmp_path / "odd")
