"""The Python interface, which the commands use too: shots and audio in, a table of events out."""

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd
from numpy.typing import ArrayLike

from fiveshot.audio.samples import Audio
from fiveshot.core.devices import device_name, use_device
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from fiveshot.detection.decoding import DecodingSettings
from fiveshot.detection.method import Method
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.catalogue import load_method
from fiveshot.review.relearning import last_search, relearnt
from fiveshot.review.rerun import publish_with_verdicts, to_be_told
from fiveshot.review.review import Review
from fiveshot.review.verdict_table import VerdictTable
from fiveshot.survey.archive import Archive, search_archive
from fiveshot.survey.findings import Job
from fiveshot.survey.gathering.gather import Gathered
from fiveshot.survey.gathering.options import ShotOptions
from fiveshot.survey.learning import learn
from fiveshot.survey.options import Outputs, SearchOptions
from fiveshot.survey.publishing import check_outputs
from fiveshot.survey.request import (
    AnyPath,
    Shots,
    opened_target,
    sorted_options,
    sound_and_examples,
)
from fiveshot.survey.search import Entry, Search
from fiveshot.survey.store import Store
from fiveshot.survey.target_file import TargetFile
from fiveshot.survey.voice import Voice

NO_EXAMPLES = "give examples with --shots, or a saved target with --target"


class Detector:
    """Finds every other occurrence of a marked sound.

    >>> Detector.load().detect("night.wav", shots=[(1.2, 1.4), (3.0, 3.3)])
    """

    def __init__(self, model: ModelFile | None = None, voice: Voice | None = None) -> None:
        """Without a model, a saved target brings its own, and shots get the bundled one."""
        self._chosen, self._voice = model and _loaded(model), voice or Voice()

    @classmethod
    def load(
        cls, model: AnyPath | None = None, *, device: str = "auto", voice: Voice | None = None
    ) -> Self:
        """The bundled detector, or a system that the pipeline trained."""
        use_device(device)
        system = ModelFile.load(Path(model)) if model else None
        try:
            return cls(system, voice)
        except InputError as error:
            raise InputError(f"{model}: {str(error).splitlines()[0]}") from None

    def learn(
        self,
        audio: AnyPath | ArrayLike,
        shots: Shots | None,
        *,
        target: AnyPath | TargetFile | None = None,
        folder: AnyPath | None = None,
        rate: int | None = None,
        compete: bool = True,
        **options: Any,
    ) -> TargetFile:
        """What the shots teach, to `save` or to give to `detect`. With `target`, they add to it.

        The arguments are those of `detect`, and the options those that choose shots.
        """
        if shots is None and target is None:
            raise InputError(NO_EXAMPLES)
        earlier = opened_target(target)
        _, gathered = sound_and_examples(
            audio, rate, shots, folder, ShotOptions(**options), earlier
        )
        return self._learn(gathered, earlier, compete)[1]

    def detect(
        self,
        audio: AnyPath | ArrayLike,
        shots: Shots | None = None,
        *,
        target: AnyPath | TargetFile | None = None,
        folder: AnyPath | None = None,
        rate: int | None = None,
        verdicts: AnyPath | None = None,
        relearn: bool = False,
        force: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """The events, in the columns of the command's CSV.

        Its `attrs` hold `searched`, the recordings' names, and `skipped`, the others with reasons.

        Args:
            audio: A file, a folder, or samples shaped (samples,) or (samples, channels).
            shots: A table, a folder of tables or of clips, or (start, end) pairs in seconds.
            target: What `learn` gave, or its file. It stands in for the shots, or they add to it.
            folder: Search this in place of `audio`, as `--in` does.
            rate: The sample rate of an array, in Hz.
            verdicts, relearn, force, jobs, scheduler: As the command's options.
            options: The command's others, such as `threshold`, `label`, `complete`, `channel` or
                `output`; and `band_hz`, the frequencies that the shots lie between.
        """
        choice, asked, outputs = sorted_options(options)
        asked.check_clock()
        if shots is None and target is None:
            raise InputError(NO_EXAMPLES)
        earlier, searched = opened_target(target), folder or audio
        if folder and not Path(folder).is_dir():
            raise InputError(f"{folder}: no such folder")
        clips = outputs.clips if outputs else None
        archive = (
            Archive.at(Path(searched), clips) if isinstance(searched, str | PathLike) else None
        )
        if scheduler and not (archive and archive.is_folder):
            raise InputError("--scheduler shares out the recordings of a folder, so it needs one")
        if not archive and (outputs or asked.each_channel):
            raise InputError("`output` and `each_channel` need a file or a folder, not an array")
        if (verdicts or relearn) and not outputs:
            raise InputError("`verdicts` and `relearn` need an `output`, beside which verdicts lie")

        sound, gathered = sound_and_examples(audio, rate, shots, folder, choice, earlier)
        if archive and outputs:
            named = [Path(path) for path in (audio, target) if isinstance(path, str | PathLike)]
            named.append(VerdictTable(outputs.output).path)
            inputs = [*named, *archive.paths, *(gathered.inputs if gathered else [])]
            check_outputs(outputs, archive.is_folder, archive.recordings, inputs, force)
        method, learnt = self._learn(gathered, earlier, asked.compete)
        learnt = learnt.only(choice.label) if earlier else learnt
        if not archive:
            assert isinstance(sound, Audio)
            entries = [Entry("", Job(learnt, asked).run(sound))]
            return self._report(Search(Path(), False, entries, learnt, asked), force, jobs)

        run = partial(self._search, archive, asked, outputs, jobs, scheduler)
        if not outputs:
            return self._report(run(learnt), force, jobs)
        told = to_be_told(outputs.output, learnt, Path(verdicts) if verdicts else None, relearn)
        search = (relearn and last_search(outputs.output, archive, learnt)) or run(learnt)
        if told:
            Review(search).tell(told)
        if relearn:
            self._voice.say("Searching again, with the teaching yeses as examples")
            search = run(relearnt(method, learnt, Review(search, real_time=True)))
        return self._report(search, force, jobs)

    def _search(
        self,
        archive: Archive,
        asked: SearchOptions,
        outputs: Outputs | None,
        jobs: int | None,
        scheduler: str | None,
        target: TargetFile,
    ) -> Search:
        job, store = Job(target, asked), Store(outputs.output) if outputs else None
        entries = search_archive(job, archive, store, self._voice, jobs=jobs, scheduler=scheduler)
        search = Search(archive.root, archive.is_folder, entries, target, asked, outputs)
        if outputs:
            search.save()
        return search

    def _learn(
        self, gathered: Gathered | None, earlier: TargetFile | None, compete: bool
    ) -> tuple[Method, TargetFile]:
        if earlier:
            method, model = _loaded(earlier.model)
            if self._chosen and self._chosen[1].digest != model.digest:
                raise InputError(
                    f"the target was learnt with another model, {earlier.model_name}, and holds a"
                    " copy of it; leave out --model"
                )
            self._voice.say(f"The target has {earlier}")
        else:
            method, model = self._chosen or _loaded(ModelFile.load(BUNDLED_MODEL))
        if (device := device_name()) != "cpu":
            self._voice.say(f"Working on {device}")
        if not gathered:
            assert earlier
            return method, earlier
        self._voice.say(gathered.summary)
        for notice in gathered.notices:
            self._voice.warn(notice)
        examples, channel = gathered.examples, gathered.channel
        shots, negatives = method.most_examples
        if any(
            len(e.shot_seconds) > shots or e.negative_count > negatives for e in examples.values()
        ):
            self._voice.say(
                f"The detector learns from {shots} examples and {negatives} negatives of a label at"
                " most, spread evenly over the recordings"
            )
        learnt = learn(method, model, examples, channel=channel, earlier=earlier, compete=compete)
        return method, learnt

    def _report(self, search: Search, force: bool, jobs: int | None) -> pd.DataFrame:
        table, problems = publish_with_verdicts(search, self._voice, force, jobs)
        recordings = search.recordings
        for line in [*(line for lines in recordings["Notices"] for line in lines), *problems]:
            self._voice.warn(line)
        table.attrs = {
            "searched": recordings.index[recordings["Problem"] == ""].tolist(),
            "skipped": search.shortfalls,
        }
        return table


def _loaded(model: ModelFile) -> tuple[Method, ModelFile]:
    method, model = load_method(model)
    decoding = DecodingSettings.of(model).model_dump()
    return method, replace(model, settings=model.settings | {"decoding": decoding})
