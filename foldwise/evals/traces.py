"""An evaluation in the user's LangSmith traces: one for each puzzle, under its id, and none for the audit."""

import contextvars
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

import langsmith
from langchain_core.runnables import RunnableConfig
from langchain_core.tracers.langchain import get_client
from langsmith.schemas import Attachment
from langsmith.utils import LangSmithNotFoundError, get_tracer_project, tracing_is_enabled

from foldwise.evals.datasets import Row
from foldwise.evals.prediction import Trace
from foldwise.graph.attachments import ATTACHED, attachments
from foldwise.tools.environment import traced_pictures
from foldwise.tools.vision import store

Value = TypeVar("Value")
log = logging.getLogger(__name__)


def new_trace() -> Trace | None:
    """Where the next run will be found; None unless tracing is on."""
    if tracing_is_enabled() is not True:
        return None
    parent, id = langsmith.get_current_run_tree(), langsmith.uuid7()
    project = parent.session_name if parent else langsmith.get_tracing_context()["project_name"]
    return Trace(id=str(id), url=run_url(_project_url(_client(), project or get_tracer_project()), id))


def run_url(project_url: str | None, id: UUID) -> str | None:
    """As the client builds it, but without a request for each run."""
    return project_url and f"{project_url}/r/{id}?poll=true"


def config_for(row: Row, method: str, trace: Trace | None = None, rotation: int = 0) -> RunnableConfig:
    metadata: dict[str, Any] = {"puzzle": row.id, "method": method}
    config = RunnableConfig(metadata=metadata | ({"rotation": rotation, ATTACHED: True} if rotation else {}))
    if trace:
        config["run_id"] = UUID(trace.id)
    return config


@contextmanager
def around(row: Row, config: RunnableConfig) -> Iterator[dict[str, Any]]:
    """A trace for a method that makes none of its own. What is put in the dict becomes its outputs."""
    outputs: dict[str, Any] = {}
    if tracing_is_enabled() is not True:
        yield outputs
        return
    metadata = config["metadata"]
    pictures = {} if metadata.get(ATTACHED) else pictures_of(row)
    with langsmith.trace(
        metadata["method"],
        run_id=config.get("run_id"),
        inputs={"question": row.question, "choices": row.choices},
        metadata=metadata | ({ATTACHED: True} if pictures else {}),
        attachments=dict(pictures),
    ) as run:
        yield outputs
        run.end(outputs=outputs)


def pictures_of(row: Row) -> dict[str, Attachment]:
    """None unless they were asked for."""
    return attachments((name, store.add(p, name)) for name, p in row.pictures()) if traced_pictures() else {}


def untraced(action: Callable[[], Value]) -> Value:
    """In an empty context, so that it inherits no callbacks either."""

    def act() -> Value:
        with langsmith.tracing_context(enabled=False):
            return action()

    return contextvars.Context().run(act)


def flush() -> None:
    """A worker is stopped without warning once its last row is in, and what it has not sent is lost."""
    _client().flush()


def _client() -> langsmith.Client:
    return langsmith.get_tracing_context()["client"] or get_client()


@cache
def _project_url(client: langsmith.Client, name: str) -> str | None:
    """The first trace would make the project anyway, but too late for its own link."""
    try:
        try:
            return client.read_project(project_name=name).url
        except LangSmithNotFoundError:
            return client.create_project(name, upsert=True).url
    except Exception as error:  # Like tracing itself, a link is not worth a run.
        log.warning("The report will not link to traces: LangSmith did not give the project %r (%.200s)", name, error)
        return None
