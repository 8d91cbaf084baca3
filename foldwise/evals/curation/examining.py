"""A worker's task: cut one file into puzzles, and put each to geometry."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from string import ascii_uppercase

from PIL import Image

from foldwise.agents.decision import offered_labels
from foldwise.evals.curation.difficulty import difficulty
from foldwise.evals.curation.entries import Entry, Examined
from foldwise.evals.curation.sources import Source
from foldwise.evals.curation.wording import disagreements, sets_a_puzzle
from foldwise.evals.datasets import Row
from foldwise.evals.generators.item import PAGE
from foldwise.evals.methods.solvers import attempt_of
from foldwise.evals.scoring import dispute
from foldwise.graph import Context
from foldwise.graph.runs import Run, solve
from foldwise.schema.case import Case
from foldwise.schema.errors import FoldwiseError
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import REFERENCE
from foldwise.tools.files import picture_file
from foldwise.tools.geometry.boxes import around
from foldwise.tools.vision import store
from foldwise.tools.vision.page.finding import Found, find_puzzles
from foldwise.tools.vision.page.parameters import SPLIT
from foldwise.tools.vision.page.reading import page_of
from foldwise.tools.vision.page.splitting import drawings

Files = dict[str, bytes]

_IMPLIED = {"net_to_solid": "ask_can", "solid_to_net": "ask_solid_to_net", "valid_net": "ask_is_a_net"}


def failed(source: Source, error: str = "every worker that tried it died") -> tuple[Examined, Files]:
    return Examined(id=source.id, place=source.row.place, error=error), {}


@dataclass(frozen=True)
class Examiner:
    question: str | None
    """For the puzzles that have none of their own."""
    use_ocr: bool

    def __call__(self, source: Source) -> tuple[Examined, Files]:
        examined, files = Examined(id=source.id, place=source.row.place), Files()
        try:
            for row, found in self._cut(source.row):
                examined.entries.append(self._entry(row, found, files))
        except Exception as error:  # Collected files may hold anything, and one must not end the run.
            cause = str(error) if isinstance(error, FoldwiseError) else f"{type(error).__name__}: {error}"
            examined.error = cause.removeprefix(f"{source.row.image!s}: ").encode(errors="replace").decode()[:1000]
        return examined, files

    def _cut(self, row: Row) -> Iterator[tuple[Row, Found | None]]:
        if row.image is None:
            yield row, None
            return
        puzzles = find_puzzles(row.image, row.place, use_ocr=self.use_ocr)
        first = list(islice(puzzles, 2))
        if first[1:]:
            # What came with a page of several puzzles is no one puzzle's key or choices.
            row = replace(row, answer=None, choices={}, labels=())
        for position, found in enumerate(chain(first, puzzles), 1):
            place = row.place + f", page {found.page}" * bool(found.page) + f", puzzle {position}" * bool(first[1:])
            yield replace(row, place=place, question="" if first[1:] and found.question else row.question), found

    def _entry(self, row: Row, found: Found | None, files: Files) -> Entry:
        """Adds its pictures to `files`."""
        printed = (found.question, found.choices) if found and found.question else None
        wordings = {"listed": row.question, "printed": found.question if found else None, "given": self.question}
        origin, question = next(((name, text) for name, text in wordings.items() if text), (None, ""))
        sample = found.sample(question, row.choices) if found else row.sample() | {"question": question}
        run = solve(sample, Context(engine="geometry"))
        case, result = run.case, run.result
        pictures = {PAGE: found.picture} if found else _separate(case)
        names = {name: f"{picture.digest}.png" for name, picture in pictures.items()}
        files |= {names[name]: picture_file(Image.fromarray(each.pixels), "PNG") for name, each in pictures.items()}
        choices = {label: text for label, text in case.choices.items() if text != label}
        content = json.dumps([names, question if origin != "given" else "", choices])
        key = _by_rank(row.answer, case)
        entry = Entry(
            id=f"p{hashlib.sha256(content.encode()).hexdigest()[:12]}",
            place=row.place,
            pictures=names,
            area=sum(picture.pixels[..., 0].size for picture in pictures.values()),
            figures=_around_figures(case, found.picture.digest) if found else None,
            question=question,
            question_source=origin,
            choices=choices,
            labels=_labels(row, case),
            listed_key=key,
            is_key_disputed=bool(key and dispute(attempt_of(run), key)),
            difficulty=difficulty(case, row.metadata.get("difficulty")),
            metadata=({"solid": solid} if (solid := _solid(case)) else {}) | row.metadata,
            disagreements=disagreements(case, printed if origin == "listed" else None),
        )
        if found and not row.answer and not _is_puzzle(case, entry, found):
            entry.dropped = case.cause or "No net or solid with options to choose from was found."
            entry.may_be_puzzle = len(drawings(page_of(found.picture))) >= SPLIT.fewest
        elif result["status"] == "solved" and not entry.disagreements:
            entry.proved_key, entry.implied_question = result["answer"], None if question else _implied(case)
        else:
            entry.unproved = _why_unproved(run)
        return entry


def _by_rank(key: str | None, case: Case) -> str | None:
    """A key names the printed label, and options printed as P to S are called A to D."""
    for note in case.notes:
        if key and isinstance(note, Reason) and note.code == "labels_renamed":
            names = dict(zip(note.params["printed"], note.params["labels"], strict=True))
            return ",".join(names.get(label, label) for label in key.split(","))
    return key


def _separate(case: Case) -> dict[str, store.Picture]:
    digests = {REFERENCE: case.pictures.reference, **case.pictures.options}
    return {name: store.get(digest) for name, digest in digests.items() if digest}


def _is_puzzle(case: Case, entry: Entry, found: Found) -> bool:
    """A drawing that geometry cannot read still counts, if it has a puzzle's question."""
    if entry.is_asked and sets_a_puzzle(entry.question) and drawings(page_of(found.picture)):
        return True
    if case.scene is None:
        return False
    if case.value or (case.goal.yes_no and case.candidates):
        return True
    # Tables and charts pass for figures that are no nets.
    has_solid = case.scene.reference or any(each.status == "confirmed" for each in case.candidates.values())
    return len(case.scene.options) > 1 and bool(has_solid)


def _labels(row: Row, case: Case) -> list[str]:
    """Empty unless all are known: a person may see an option that was missed."""
    if row.labels:
        return list(row.labels)
    if case.choices and set(case.choices) <= set(ascii_uppercase):
        return list(ascii_uppercase[: ascii_uppercase.index(max(case.choices)) + 1])
    if case.choices or not case.scene or case.scene.doubt or case.cause:
        return list(case.choices)
    return offered_labels(case)


def _around_figures(case: Case, digest: str) -> tuple[int, int, int, int] | None:
    if not case.scene or not case.scene.options or case.pictures.image != digest:
        return None
    figures = filter(None, [case.scene.reference, *case.scene.givens, *case.scene.options.values()])
    return around(figure.box for figure in figures)


def _solid(case: Case) -> str | None:
    figures = filter(None, [case.scene.reference, *case.scene.options.values()]) if case.scene else ()
    return next((figure.readings[0].solid for figure in figures if figure.readings), None)


def _implied(case: Case) -> str | None:
    code, solid = _IMPLIED.get(case.scene.task if case.scene else ""), _solid(case)
    return str(Reason(code, solid=solid)) if code and solid and len(case.candidates) > 1 else None


def _why_unproved(run: Run) -> str:
    """Without geometry's guess, which would lead those who answer."""
    case = run.case
    doubts = together(case.cause, case.scene.doubt if case.scene else None, case.goal.doubt)
    if case.question or case.cause:
        return doubts or "Geometry could not decide every option."
    return together(doubts, "It has no question, and its options alone do not tell what is asked.") or ""
