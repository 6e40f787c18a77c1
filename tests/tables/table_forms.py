"""Writers for the tables of other programs. A call is (file, start, end, low, high, label)."""

import csv
import io

import openpyxl
import pandas as pd


def delimited(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def tabbed(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def raven(calls):
    header = "Selection|View|Channel|Begin Time (s)|End Time (s)|Low Freq (Hz)|High Freq (Hz)"
    header += "|Delta Time (s)|Max Freq (Hz)|Begin Clock Time|Begin File|End File|File Offset (s)"
    rows = [[*header.split("|"), "Annotation"]]
    for number, (file, start, end, low, high, label) in enumerate(calls, 1):
        times = [f"{time + 1000 * number:.9f}" for time in (start, end)]
        rest = [f"{end - start:.4f}", 999, "05:00:01.2", file, file, f"{start:.4f}", label]
        rows += [[number, "Waveform 1", 1, *times, 0, 24000, *rest]]
        rows += [[number, "Spectrogram 1", 1, *times, low, high, *rest]]
    return tabbed(rows)


def old_raven(calls):
    header = ["Selection", "Begin Time", "End Time", "Low Frequency", "High Frequency", "Call"]
    return tabbed([header, *([number, *call[1:]] for number, call in enumerate(calls, 1))])


def audacity(calls):
    return "".join(
        f"{start:.6f}\t{end:.6f}\t{label}\n\\\t{low:.6f}\t{high:.6f}\n"
        for _, start, end, low, high, label in calls
    )


def kaleidoscope(calls):
    header = "INDIR,FOLDER,IN FILE,CHANNEL,OFFSET,DURATION,OUT FILE FS,DATE,TIME,AUTO ID*,Dur"
    rows = [f"{header},Fmax,Fmin,MANUAL ID".split(",")]
    for number, (file, start, end, low, high, label) in enumerate(calls):
        automatic, manual = (label, "") if number % 2 else ("NoID", label)
        place = ["", "", file, 0, start, f"{end - start:.3f}", "cut_000.wav"]
        rows += [[*place, "2025-04-12", "21:00:00", automatic, 4.5, high / 1e3, low / 1e3, manual]]
    return delimited(rows)


def sonic_visualiser_regions(calls):
    return delimited(
        [f"{start:.9f}", number, f"{end - start:.9f}", label]
        for number, (_, start, end, _, _, label) in enumerate(calls)
    )


def sonic_visualiser_boxes(calls):
    return delimited([f"{start:.9f}", f"{end:.9f}", *rest] for _, start, end, *rest in calls)


def _textgrid(calls, line):
    lines = [line("xmin", 0), line("xmax", 1e5), "tiers? <exists>", line("size", 2)]
    lines += [line("class", '"TextTier"'), line("name", '"clicks"'), line("xmin", 0)]
    lines += [line("xmax", 1e5), line("points: size", 1), line("number", 1), line("mark", '"a"')]
    lines += [line("class", '"IntervalTier"'), line("name", '"calls 2"'), line("xmin", 0)]
    lines += [line("xmax", 1e5), line("intervals: size", 2 * len(calls))]
    for _, start, end, _, _, label in calls:
        for first, last, text in ((0, start, ""), (start, end, label.replace('"', '""'))):
            lines += [line("xmin", first), line("xmax", last), line("text", f'"{text}"')]
    return 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n' + "\n".join(lines) + "\n"


def praat(calls):
    return _textgrid(calls, lambda name, value: f"  item [1]:\n    {name} = {value} ")


def short_praat(calls):
    return _textgrid(calls, lambda _, value: str(value))


def warbler(calls):
    header = ["", "sound.files", "selec", "start", "end", "bottom.freq", "top.freq", "sp"]
    rows = [
        [str(number), file, number, start, end, low / 1e3, high / 1e3, label]
        for number, (file, start, end, low, high, label) in enumerate(calls, 1)
    ]
    return delimited([header, *rows], quoting=csv.QUOTE_NONNUMERIC)


def birdnet(calls):
    header = ["Start (s)", "End (s)", "Scientific name", "Common name", "Confidence", "File"]
    return delimited([header, *([*c[1:3], "Strix aluco", c[5], 0.8, c[0]] for c in calls)])


def batdetect2(calls):
    header = ["id", "det_prob", "start_time", "end_time", "high_freq", "low_freq", "class"]
    rows = ([n, 0.7, *c[1:3], c[4], c[3], c[5], 0.6] for n, c in enumerate(calls))
    return delimited([[*header, "class_prob"], *rows])


def european_spreadsheet(calls):
    def clock(seconds):
        return f"{int(seconds // 60)}:{seconds % 60:06.3f}".replace(".", ",")

    header = ["Fichier", "Début (mm:ss)", "Fin (mm:ss)", "Fmin (kHz)", "Fmax (kHz)", "Espèce"]
    rows = [
        [file, clock(start), clock(end), *(str(f / 1e3).replace(".", ",") for f in band), label]
        for file, start, end, *band, label in calls
    ]
    return delimited([["Start and end of calls", "", ""], [], header, *rows], ";")


def milliseconds(calls):
    rows = ([c[0], round(1e3 * c[1]), round(1e3 * (c[2] - c[1])), *c[3:]] for c in calls)
    return delimited([["wav", "onsetMs", "lengthMs", "minHz", "maxHz", "soundType"], *rows])


def frame(calls):
    return pd.DataFrame(calls, columns=["path", "t_min", "t_max", "f_min", "f_max", "taxon"])


def workbook(calls):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Calls")
    header = ["Recording", "Start Time (s)", "End Time (s)", "Low (Hz)", "High (Hz)", "Species"]
    for row in [["Pond survey"], [], header, *calls]:
        sheet.append([None, *row])
    book.save(content := io.BytesIO())
    return content.getvalue()


# Each with whether it names the recording, and whether it has frequencies.
FORMS = {
    raven: (True, True),
    old_raven: (False, True),
    audacity: (False, True),
    kaleidoscope: (True, True),
    sonic_visualiser_regions: (False, False),
    sonic_visualiser_boxes: (False, True),
    praat: (False, False),
    short_praat: (False, False),
    warbler: (True, True),
    birdnet: (True, False),
    batdetect2: (False, True),
    european_spreadsheet: (True, True),
    milliseconds: (True, True),
    frame: (True, True),
    workbook: (True, True),
}
