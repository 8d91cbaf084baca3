"""Log a finished evaluation as a LangSmith experiment. Pictures are sent only when they are asked for."""

import json
import os
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from typing import Any

from langsmith import Client
from langsmith.utils import LangSmithError
from requests import RequestException

from foldwise.evals.datasets import Row
from foldwise.evals.prediction import SCORED, Prediction
from foldwise.evals.runner import SUMMARY, Evaluation
from foldwise.evals.traces import pictures_of, run_url
from foldwise.schema.errors import ConfigurationError, FoldwiseError, reworded
from foldwise.tools.environment import traced_pictures

BATCH = 100
_reaching_langsmith = partial(reworded, (LangSmithError, RequestException), "LangSmith: ", kind=FoldwiseError)


class Experiments:
    """Connects at once, so that a wrong key shows before a run is paid for."""

    def __init__(self, dataset_name: str) -> None:
        if not (os.environ.get("LANGSMITH_API_KEY") or os.environ.get("LANGCHAIN_API_KEY")):
            raise ConfigurationError("--langsmith needs a key: set LANGSMITH_API_KEY")
        self.name = dataset_name
        self.errors: list[Exception] = []
        note = self.errors.append  # The client logs a refused batch of runs and carries on.
        with _reaching_langsmith():
            self.client = Client(auto_batch_tracing=False, tracing_error_callback=note, tracing_sampling_rate=1.0)
            self.exists = self.client.has_dataset(dataset_name=dataset_name)

    def log(self, evaluation: Evaluation) -> str:
        """Adds the puzzles that the data set lacks, links the report to the runs, and returns the experiment's name."""
        client, method, wanted = self.client, evaluation.method, bool(traced_pictures())
        links: dict[str, str] = {}
        with _reaching_langsmith(f". The results in {evaluation.out} are safe, and the same command sends them again"):
            dataset = client.read_dataset(dataset_name=self.name) if self.exists else client.create_dataset(self.name)
            self.exists = True
            listed = client.list_examples(dataset_id=dataset.id, include_attachments=wanted)
            complete = {example.id: bool(example.attachments) or not wanted for example in listed}
            project = client.create_project(
                f"{method.slug}-{uuid.uuid4().hex[:8]}", reference_dataset_id=dataset.id, metadata=evaluation.settings
            )
            pairs = _scored(evaluation)
            while batch := list(islice(pairs, BATCH)):
                examples = [_example(dataset.id, row, prediction) for row, prediction in batch]
                self._upload(dataset.id, [(e, row) for e, (row, _) in zip(examples, batch, strict=True)], complete)
                runs = [_run(project.id, method.label, e, p) for e, (_, p) in zip(examples, batch, strict=True)]
                client.batch_ingest_runs(create=[dict(run) for run in runs])
                if self.errors:
                    raise LangSmithError(self.errors[0])
                for run, (_, prediction) in zip(runs, batch, strict=True):
                    where = {"trace_id": run["id"], "session_id": project.id, "start_time": run["start_time"]}
                    client.create_feedback(run["id"], "correct", score=prediction.outcome == "right", **where)
                    if method.uses_graph and prediction.unconfirmed:
                        right = prediction.unconfirmed.outcome == "right"
                        client.create_feedback(run["id"], "correct_unconfirmed", score=right, **where)
                    if url := run_url(project.url, run["id"]):
                        links[prediction.id] = url
                    if prediction.circular:
                        client.create_feedback(run["id"], "circular", score=prediction.circular.right, **where)
            client.update_project(project.id, end_time=datetime.now(UTC))
        evaluation.report(json.loads((evaluation.out / SUMMARY).read_bytes()), links)
        return str(project.name)

    def _upload(self, dataset: uuid.UUID, batch: list[tuple[dict[str, Any], Row]], complete: dict[Any, bool]) -> None:
        """Pictures go with the example, which every experiment shares, and so are sent once."""
        new = [e | {"attachments": pictures_of(row)} for e, row in batch if e["id"] not in complete]
        if new:
            self.client.create_examples(dataset_id=dataset, examples=new)
        for example, row in batch:
            if not complete.get(example["id"], True):
                self.client.update_examples(dataset_id=dataset, updates=[example | {"attachments": pictures_of(row)}])


def _scored(evaluation: Evaluation) -> Iterator[tuple[Row, Prediction]]:
    for (_, row), prediction in zip(evaluation.selected(), evaluation.predictions(), strict=True):
        if isinstance(row, Row) and prediction.outcome in SCORED:
            yield row, prediction


def _example(dataset: uuid.UUID, row: Row, prediction: Prediction) -> dict[str, Any]:
    """Its id comes from its content, so every method's experiment shares it and they line up side by side."""
    return {
        "id": uuid.uuid5(dataset, f"{row.id} {prediction.digest}"),
        "inputs": {"id": row.id, "question": row.question, **({"choices": row.choices} if row.choices else {})},
        "reference_outputs": {"answer": row.answer},
        "metadata": prediction.metadata,
    }


def _run(project: uuid.UUID, name: str, example: dict[str, Any], prediction: Prediction) -> dict[str, Any]:
    id, end = uuid.uuid4(), datetime.now(UTC)
    start = end - timedelta(seconds=prediction.seconds)
    outputs = {"answer", "status", "outcome", "confidence", "rationale", "key_removed_by", "dispute", "usage"}
    outputs |= {"unconfirmed", "diagnosis", "fallbacks", "trace"}
    return {
        "id": id,
        "trace_id": id,
        "dotted_order": f"{start:%Y%m%dT%H%M%S%f}Z{id}",
        "session_id": project,
        "reference_example_id": example["id"],
        "name": name,
        "run_type": "chain",
        "start_time": start,
        "end_time": end,
        "extra": {"metadata": {"puzzle": prediction.id, "method": name}},
        "inputs": example["inputs"],
        "outputs": prediction.model_dump(include=outputs),
        "error": prediction.error,
    }
