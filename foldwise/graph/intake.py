"""Swaps a sample's pictures for digests before LangGraph sees them, so no trace or checkpoint holds pixels."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import aclosing
from typing import Any

from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command
from pydantic import BaseModel, TypeAdapter, ValidationError

from foldwise.graph.hosts import TOOL_DESCRIPTION, ToolArguments, is_nested, sample_in
from foldwise.graph.state import Sample
from foldwise.schema.errors import ConfigurationError, PuzzleError
from foldwise.schema.page import Line
from foldwise.schema.puzzle import Puzzle
from foldwise.tools.joining import side_by_side
from foldwise.tools.vision import store
from foldwise.tools.vision.page.photos import without_desk

_LINES = TypeAdapter(list[Line])


class Admitted(dict):
    """A sample with digests for pictures. The pictures stay in the store while `held` is alive."""

    held: list[store.Picture]
    id: str | None
    """For the trace's metadata. It is no key, so it never enters the state."""


def admit(sample: Any) -> Admitted:
    """Check a sample and load its pictures. Its key and metadata stop here."""
    if isinstance(sample, Admitted):
        return sample
    lines = None
    if isinstance(sample, Mapping):
        try:
            given = (sample := dict(sample)).pop("lines", None)
            lines = None if given is None else _LINES.validate_python(given)
        except ValidationError:
            raise PuzzleError("'lines': each has a 'text' and a 'box' of four whole numbers") from None
    puzzle, held = Puzzle.parse(sample), []

    def digest(source: Any, name: str) -> str:
        picture = store.add(source, name)
        # Lines belong to the picture as it was given.
        held.append(without_desk(picture) if name == "image" and lines is None else picture)
        return held[-1].digest

    image, reference = puzzle.image, puzzle.reference
    if isinstance(reference, list):
        joined = side_by_side(reference, "reference")
        image, reference = (None, joined) if puzzle.options else (joined, None)
    admitted = Admitted(
        Sample(
            image=None if image is None else digest(image, "image"),
            reference=None if reference is None else digest(reference, "reference"),
            options={label: digest(source, f"option {label}") for label, source in puzzle.options.items()},
            question=puzzle.question or "",
            choices=puzzle.choices,
            lines=_LINES.dump_python(lines or [], mode="json"),
        )
    )
    admitted.held, admitted.id = held, puzzle.id
    return admitted


class PuzzleGraph(CompiledStateGraph[Any, Any, Any, Any]):
    """`invoke`, `batch`, `astream_events` and the rest all come through `stream` or `astream`."""

    def invoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:  # type: ignore[override]
        """LangGraph's own streams every update just to learn of interrupts. Its second version has no need to."""
        if "version" in options or "stream_mode" in options:
            return super().invoke(input, config, **options)
        output = super().invoke(input, config, version="v2", **options)
        return {**output.value, "__interrupt__": list(output.interrupts)} if output.interrupts else output.value

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:  # type: ignore[override]
        sample, config, _held = self._prepare(input, config)
        yield from super().stream(sample, config, **options)

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:  # type: ignore[override]
        sample, config, _held = await asyncio.to_thread(self._prepare, input, config)
        async with aclosing(super().astream(sample, config, **options)) as chunks:  # type: ignore[type-var]
            async for chunk in chunks:
                yield chunk

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        """LangChain makes a tool's arguments from this. From `Sample` it would require every one of them."""
        return ToolArguments

    def as_tool(self, args_schema: Any = None, *, description: str | None = None, **options: Any) -> Any:  # type: ignore[override]
        return super().as_tool(args_schema, description=description or TOOL_DESCRIPTION, **options)

    def _prepare(
        self, sample: Any, config: RunnableConfig | None
    ) -> tuple[Any, RunnableConfig | None, list[store.Picture]]:
        if not isinstance(config, Mapping | None):
            raise ConfigurationError("the second argument is a config dict; give a Context as context=...")
        saved = self._has_checkpointer(config)
        if saved and (sample is None or isinstance(sample, Command)):
            return sample, config, []
        if not isinstance(sample, Admitted | Puzzle) and is_nested(config):
            sample = sample_in(sample)
        admitted = admit(sample)
        if admitted.id:
            config = {**(config or {}), "metadata": {"puzzle": admitted.id, **((config or {}).get("metadata") or {})}}
        if saved:
            for picture in admitted.held:
                store.persist(picture)
        return dict(admitted), config, admitted.held

    def _has_checkpointer(self, config: RunnableConfig | None) -> bool:
        """Its own, or a parent graph's, which shows only when the state is looked up."""
        try:
            return bool(self.checkpointer) or self.get_state(ensure_config(config)) is not None
        except (ValueError, KeyError, NotImplementedError) as error:
            # ValueError says that there is none. The others come from one that wants a thread, or is only asynchronous.
            return not isinstance(error, ValueError)
