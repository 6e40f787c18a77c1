"""What the page of `fiveshot review` asks for."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field
from starlette.routing import Route

from fiveshot.core.errors import InputError
from fiveshot.review.page.boxes import Box, Edit, VerdictWord
from fiveshot.review.page.calls import Calls
from fiveshot.review.page.listing import Kind, Order, listed, summary
from fiveshot.review.page.recordings import Recordings, Which
from fiveshot.review.page.routing import Q, Question, route
from fiveshot.review.review import Review
from fiveshot.tables.names import legible

# Two rows of three. Larger batches teach less for each verdict.
BATCH = 6


class Labelled(Question):
    label: str


class BoxesQuestion(Labelled, Which):
    pass


class BatchQuestion(Labelled):
    mode: Literal["teach", "check", "browse"]
    kind: Kind = "detections"
    order: Order = "surest"
    place: Annotated[int, Field(ge=0)] | None = None
    """A position in the search's list of recordings."""
    lowest: float = 0
    highest: float = 1
    offset: Annotated[int, Field(ge=0)] = 0


class Judgement(Question):
    box: Box
    verdict: VerdictWord
    undoes: VerdictWord = ""


class Boxes(Question):
    boxes: Annotated[list[Box], Field(max_length=BATCH)]


class Reviewing:
    def __init__(self, review: Review, result_name: str, write: Callable[[], list[str]]) -> None:
        """The review must be in real time. `write` writes the result, and returns lines to show."""
        self._review, self._result_name, self._write_result = review, result_name, write
        searched = review.search.recordings.query("Problem == ''")
        lengths = (searched["Seconds"] * searched["Rate"]).round().astype(int)
        self._recordings = Recordings(dict(zip(map(Path, searched["Path"]), lengths, strict=True)))
        self._calls, self._lock = Calls(review, self._recordings), threading.Lock()
        self._names = list(searched.index)
        self.is_written = bool((review.candidates()["Verdict"] == "").all())

    def routes(self) -> list[Route]:
        return [
            *self._recordings.routes(),
            self._route("GET", "/setup", Question, self._setup),
            self._route("GET", "/shots", Labelled, lambda asked: self._calls.shots(asked.label)),
            self._route("GET", "/batch", BatchQuestion, self._batch),
            self._route("GET", "/progress", Labelled, self._progress),
            self._route("GET", "/boxes", BoxesQuestion, self._boxes),
            self._route("POST", "/current", Boxes, self._current),
            self._route("POST", "/verdict", Judgement, self._verdict),
            self._route("POST", "/edit", Edit, self._edit),
            self._route("POST", "/write", Question, self._write),
        ]

    def _route(
        self, method: str, path: str, question: type[Q], answer: Callable[[Q], Any]
    ) -> Route:
        def in_turn(asked: Q) -> Any:
            if isinstance(asked, Labelled) and asked.label not in self._review.labels:
                raise InputError(f"The search has no label {asked.label!r}.")
            with self._lock:
                return answer(asked)

        return route(method, path, question, in_turn)

    def _setup(self, _: Question) -> dict[str, Any]:
        return {
            "result": legible(self._result_name),
            "recordings": [legible(name) for name in self._names],
            "labels": self._review.labels,
            "page_size": BATCH,
            "notices": self._review.notices,
        }

    def _batch(self, asked: BatchQuestion) -> dict[str, Any]:
        if asked.mode != "browse":
            choose = self._review.ask if asked.mode == "teach" else self._review.sample
            return {"calls": self._calls.as_cards(choose(BATCH, asked.label)), "offset": 0}
        rows = self._calls.of(asked.label)
        if asked.place is not None:
            rows = rows[rows["Audiofilename"].isin(self._names[asked.place : asked.place + 1])]
        rows = listed(rows, asked.kind, asked.order, (asked.lowest, asked.highest))
        offset = asked.offset if asked.offset < len(rows) else max(0, len(rows) - BATCH)
        cards = self._calls.as_cards(rows.iloc[offset : offset + BATCH])
        return {"calls": cards, "offset": offset, "total": len(rows)}

    def _progress(self, asked: Labelled) -> dict[str, Any]:
        precision = self._review.precision(asked.label)
        return summary(self._calls.of(asked.label)) | {
            "threshold": self._review.threshold,
            "precision": precision and precision._asdict(),
            "advice": self._review.advice(asked.label)._asdict(),
            "is_written": self.is_written,
        }

    def _boxes(self, asked: BoxesQuestion) -> list[dict[str, Any]]:
        return self._calls.as_boxes(self._calls.of(asked.label, asked.recording))

    def _current(self, asked: Boxes) -> list[dict[str, Any] | None]:
        cards = [self._calls.as_cards(self._calls.nearest(box)) for box in asked.boxes]
        return [found[0] if found else None for found in cards]

    def _verdict(self, judgement: Judgement) -> dict[str, str]:
        """Says what verdict it replaced, which may be another tab's, for an undo to put back."""
        previous = next(iter(self._calls.nearest(judgement.box)["Verdict"]), "")
        if judgement.undoes and judgement.undoes != previous:
            raise InputError("That verdict was changed elsewhere since, so it is left as it is.")
        self._tell(judgement.box, judgement.verdict)
        return {"previous": previous}

    def _edit(self, edit: Edit) -> dict[str, Any] | None:
        before, after = edit.before, edit.after
        if before and after and after.verdict == "yes":
            self.is_written = False
            self._review.correct(self._calls.as_row(before), after.start, after.end, after.band_hz)
        else:
            # A call drawn or deleted, or the undoing of a correction.
            if before:
                self._tell(before, "")
            if after and after.verdict:
                self._tell(after, after.verdict)
        return after.model_dump() if after else None

    def _tell(self, box: Box, verdict: str) -> None:
        self.is_written = False
        self._review.tell(pd.DataFrame([self._calls.as_row(box) | {"Verdict": verdict}]))

    def _write(self, _: Question) -> str:
        lines, self.is_written = self._write_result(), True
        return " ".join(lines)
