import io
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveshot.audio.clock import clock_times, time_zone
from fiveshot.survey.summary.activity import draw_activity
from fiveshot.survey.summary.effort import count_pieces, totals
from fiveshot.survey.summary.files import FILE_NAMES, render_summary
from fiveshot.survey.summary.inputs import Recording, Search
from fiveshot.survey.summary.methods_text import methods_paragraph

at = datetime.fromisoformat
SEARCH = Search("adaptive", 0.5, {"owl": 5, "bat": 1}, "season")
PLAIN = Search("adaptive", 0.5, {"": 5}, "season")
RECORDINGS = [
    Recording("north/a.wav", at("2025-04-11T23:30"), 3600, True),
    Recording("north/b.wav", at("2025-04-13T11:45"), 1800, True, "too low", ("bat",)),
    Recording("north/c.wav", None, 900, True),
    Recording("south/a.wav", at("2025-04-11T23:00"), 1800, True),
    Recording("south/b.wac", at("2025-04-12T23:00"), None, False, "not readable"),
]


def calls(*rows):
    table = pd.DataFrame(rows, columns=["Audiofilename", "Starttime", "Label"])
    return table.assign(Endtime=table["Starttime"] + 1)


SHOTS = calls(("north/a.wav", 10, "owl"), ("north/a.wav", 20, "bat"))
EVENTS = calls(
    ("north/a.wav", 1799.5, "owl"),
    ("north/a.wav", 1800, "owl"),
    ("north/b.wav", 1000, "owl"),
    ("north/c.wav", 5, "bat"),
)


@pytest.fixture(scope="module")
def files():
    return render_summary(RECORDINGS, EVENTS, SHOTS, SEARCH)


def lines(content):
    return content.decode().splitlines()


def test_every_recording_has_a_row_and_absent_is_not_unsearched(files):
    assert tuple(files) == FILE_NAMES
    assert lines(files["recordings.csv"]) == [
        "Audiofilename,Site,Start,Seconds,Searched,Calls_owl,Calls_bat,Note",
        "north/a.wav,north,2025-04-11T23:30:00.000,3600,TRUE,3,1,",
        "north/b.wav,north,2025-04-13T11:45:00.000,1800,TRUE,1,NA,too low",
        "north/c.wav,north,NA,900,TRUE,0,1,",
        "south/a.wav,south,2025-04-11T23:00:00.000,1800,TRUE,0,0,",
        "south/b.wac,south,2025-04-12T23:00:00.000,NA,FALSE,NA,NA,not readable",
    ]


def test_rates_are_per_hour_searched_and_nights_turn_at_noon(files):
    def north_owl(name):
        return [line[10:] for line in lines(files[name]) if line.startswith("north,owl,")]

    assert north_owl("by_site.csv") == ["1.75,4,2.2857143"]
    nights = ["2025-04-11,1,3,3", "2025-04-12,0.25,0,0", "2025-04-13,0.25,1,4", "NA,0.25,0,0"]
    assert north_owl("by_night.csv") == nights
    hours = ["0,0.5,1,2", "11,0.25,0,0", "12,0.25,1,4", "23,0.5,2,4", "NA,0.25,0,0"]
    assert north_owl("by_hour.csv") == hours
    assert "south,owl,2025-04-12,23,0,NA,NA" in lines(files["by_night_and_hour.csv"])


def test_the_history_has_a_row_for_each_site_and_a_column_for_each_night(files):
    header = "Site,Label,2025-04-11,2025-04-12,2025-04-13"
    history = ["north,bat,1,NA,NA", "south,bat,0,NA,NA", "north,owl,1,0,1", "south,owl,0,NA,NA"]
    effort = ["north,bat,1,0,0", "south,bat,0.5,0,0", "north,owl,1,0.25,0.25", "south,owl,0.5,0,0"]
    assert lines(files["detection_history.csv"]) == [header, *history]
    assert lines(files["detection_effort.csv"]) == [header, *effort]


def test_the_same_input_gives_the_same_bytes(files):
    assert render_summary(RECORDINGS, EVENTS, SHOTS, SEARCH) == files
    assert files["activity.png"].startswith(b"\x89PNG") and files["activity.pdf"].startswith(
        b"%PDF"
    )


def test_the_figure_shows_the_tables_rates_with_gaps_where_nothing_was_searched():
    figure = draw_activity(count_pieces(RECORDINGS, EVENTS, SHOTS, SEARCH), ["owl", "bat"])
    by_hour, by_night, *_, effort_by_night = figure.axes
    hours, rates = by_hour.lines[0].get_data()
    assert dict(np.c_[hours % 24, rates][~np.isnan(rates)]) == {12.5: 4, 23.5: 4, 0.5: 2, 11.5: 0}
    north, south = (line.get_ydata() for line in by_night.lines)
    np.testing.assert_array_equal([north, south], [[3, 0, 4], [0, np.nan, np.nan]])
    assert effort_by_night.patches[0].get_data().values.tolist() == [1.5, 0.25, 0.25]


def test_files_with_no_date_get_none_and_odd_names_stay_text():
    names = ["a.wav", "b.wav", "=$\\bad$ for\udceat/c.wav"]
    recordings = [Recording(name, None, 360, True) for name in names]
    events = calls(("b.wav", 1, "")).drop(columns="Label")
    files = render_summary(recordings, events, pd.DataFrame(), PLAIN)
    assert files["detection_history.csv"].decode("utf-8-sig").splitlines() == [
        "Site,recording_1,recording_2",
        "'=$\\bad$ forêt,0,NA",
        "season,0,1",
    ]
    assert pd.read_csv(io.BytesIO(files["by_night.csv"]))["Night"].isna().all()
    assert b"exclude 3 recordings with no date" in files["methods.txt"]


def test_a_season_with_nothing_searched_still_has_a_summary():
    files = render_summary(RECORDINGS[-1:], calls(), calls(), PLAIN)
    assert lines(files["by_site.csv"]) == ["Site,Hours,Calls,CallsPerHour", "south,0,NA,NA"]


@pytest.mark.parametrize(
    ("start", "zone", "hours"),
    [
        ("2025-03-30T00:00Z", None, {0: 1, 1: 1, 2: 1}),
        ("2025-03-30T00:00Z", "Europe/London", {0: 1, 2: 1, 3: 1}),
        ("2025-10-26T00:00Z", "Europe/London", {1: 2, 2: 1}),
        ("2025-10-26T00:00", "Europe/London", {0: 1, 1: 2}),
        ("2025-10-26T00:00Z", "+05:30", {5: 0.5, 6: 1, 7: 1, 8: 0.5}),
    ],
)
def test_a_change_of_summer_time_neither_adds_effort_nor_loses_it(start, zone, hours):
    recordings = [Recording("a.wav", at(start), 3 * 3600, True)]
    pieces = count_pieces(recordings, calls(), calls(), PLAIN, zone and time_zone(zone))
    assert totals(pieces, ["Hour"]).set_index("Hour")["Hours"].to_dict() == hours
    assert draw_activity(pieces, [""]).axes[-1].patches[0].get_data().values.sum() == 3


def test_a_damaged_stretch_is_no_effort():
    damaged = [Recording("a.mp3", at("2025-04-11T23:00"), 7200, True, lost_seconds=1800)]
    assert count_pieces(damaged, calls(), calls(), PLAIN)["Hours"].tolist() == [0.75, 0.75]
    assert "(1.5 h)" in methods_paragraph(damaged, PLAIN, None)


def test_an_overrun_past_noon_is_no_visit_to_the_next_night():
    recordings = [Recording("a.mp3", at("2025-04-11T11:00"), 3600.05, True)]
    assert count_pieces(recordings, calls(), calls(), PLAIN)["Night"].tolist() == ["2025-04-10"]


def test_a_call_counts_once_as_a_shot_and_an_event_or_on_two_channels():
    events = calls(*(("a.wav", start, "") for start in (10.2, 20, 20.8, 20.1, 30)))
    events["Channel"] = [1, 1, 1, 2, 2]
    recordings = [Recording("a.wav", None, 60, True)]
    pieces = count_pieces(recordings, events, calls(("a.wav", 10, "")), PLAIN)
    assert pieces["Calls"].tolist() == [4]


@given(
    st.floats(0, 86_400),
    st.lists(st.floats(0, 20_000), max_size=9, unique=True),
    st.sampled_from([None, time_zone("Europe/London"), time_zone("Australia/Lord_Howe")]),
)
def test_each_call_counts_in_the_hour_of_its_clock_time(offset, starts, zone):
    start = at("2025-10-25T12:00Z") + timedelta(seconds=offset)
    events = calls(*(("a.wav", second, "") for second in starts))
    pieces = count_pieces([Recording("a.wav", start, 20_002, True)], events, calls(), PLAIN, zone)
    hours = [int(time[11:13]) for time in clock_times(start, starts, zone)]
    assert sorted(pieces["Hour"].repeat(pieces["Calls"])) == sorted(hours)
    assert pieces["Hours"].sum() == pytest.approx(20_002 / 3600)


def test_the_methods_say_what_was_done(files):
    text = files["methods.txt"].decode()
    for fact in [
        "(model: adaptive), from 5 marked examples of owl and 1 marked example of bat",
        "threshold of 0.5",
        "4 recordings (2.2 h) from 2 sites",
        "excludes 1 file that could not be searched",
        "For bat, effort excludes 1 unsuitable recording",
        "(zone not stated)",
        "Precision was not measured",
    ]:
        assert fact in text
    reviewed = Search("adaptive", 0.7, {"": 5}, verdicts=40, checked={"": (0.9, 0.7, 0.97, 20)})
    text = methods_paragraph(RECORDINGS, reviewed, time_zone("Europe/London"))
    assert "40 verdicts" in text and "time zone Europe/London" in text
    assert "90% (95% interval 70% to 97%), estimated from 20 detections" in text
