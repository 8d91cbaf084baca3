"""Doubts, causes and evidence as data. Stages give a code and its facts; only the catalogues hold sentences."""

import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from operator import not_
from string import Formatter
from typing import Annotated, Any, Self, get_args

from pydantic import BaseModel, PlainSerializer, WrapValidator, computed_field, model_validator

from foldwise.schema.counts import agreeing, counted


class Reason(str):
    """A code of `reasons/` and its parameters, which are plain JSON or other reasons.

    It is a `str`, in English, because plug-ins and results take text in every field that holds one. Foldwise itself
    goes by `code` and `params`. A plain sentence from a model or a plug-in may stand wherever a reason does.
    """

    code: str
    params: dict[str, Any]

    def __new__(cls, code: str, params: Mapping[str, Any] | None = None, **named: Any) -> Self:
        facts = {**(params or {}), **named}
        reason = super().__new__(cls, english().say(code, facts))
        reason.code, reason.params = code, facts
        return reason

    def __getnewargs__(self) -> tuple[str, dict[str, Any]]:  # type: ignore[override]
        return self.code, self.params


def code_of(text: str | None) -> str | None:
    return text.code if isinstance(text, Reason) else None


def together(*texts: str | None) -> str | None:
    """Those that are given as one paragraph, each once."""
    nested = (text.params["parts"] if isinstance(text, Reason) and text.code == "all" else [text] for text in texts)
    parts = list(dict.fromkeys(part for group in nested for part in group if part))
    return Reason("all", parts=parts) if parts else None


@dataclass(frozen=True)
class Language:
    """Puts reasons into words. A slot's format names one of the `styles`, as in `{faces:and}`."""

    templates: Mapping[str, str]
    styles: Mapping[str, Callable[[Any], str]]

    def say(self, code: str, params: Mapping[str, Any]) -> str:
        parts = _parts(self.templates[code])
        return "".join([text + (self._styled(params[slot], style) if slot else "") for text, slot, style in parts])

    def _styled(self, value: Any, style: str) -> str:
        if "|" not in style:
            return self.styles[style](value)
        count = value if isinstance(value, int) else len(value)
        return agreeing(count, style[1:]) if style.startswith("?") else counted(count, style)


@cache
def _parts(template: str) -> list[tuple[str, str | None, str]]:
    return [(text, slot, style or "") for text, slot, style, _ in Formatter().parse(template)]


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text[-1] in ".?!。" else ".")


def _term(name: str) -> str:
    return name.replace("_", " ")


def catalogue(folder: Traversable) -> dict[str, dict[str, str]]:
    """The sections of all its files together."""
    sections: dict[str, dict[str, str]] = {}
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        for name, section in tomllib.loads(file.read_text("utf-8")).items() if file.name.endswith(".toml") else ():
            sections.setdefault(name, {}).update(section)
    return sections


@cache
def english() -> Language:
    table = catalogue(files(__package__) / "reasons")
    styles: dict[str, Callable[[Any], str]] = {
        "": str,
        ",": "{:,}".format,
        "term": _term,
        "a": lambda name: f"{'an' if name.startswith(tuple('aeiou')) else 'a'} {_term(name)}",
        "list": lambda items: ", ".join(map(str, items)),
        "and": lambda items: " and ".join(filter(None, [", ".join(map(str, items[:-1])), *map(str, items[-1:])])),
        "semicolons": "; ".join,
        "clause": lambda text: text[0].lower() + text[1:] if text[1:2].islower() else text,
        "sentences": lambda texts: " ".join(_sentence(text.strip()) for text in texts if text.strip()),
    }
    return Language({code: text for section in table.values() for code, text in section.items()}, styles)


_KEEP_REASON = WrapValidator(lambda text, check: text if isinstance(text, Reason) else check(text))
Text = Annotated[str, _KEEP_REASON, PlainSerializer(str, return_type=str)]
"""A `Reason`, or someone else's sentence. It is dumped as a plain `str`."""


class Reasoned(BaseModel):
    """A model with `Text` fields. Its JSON has their text, and beside it, under `reasons`, their codes and facts."""

    # A serializer around the model would walk all that it holds once more.
    @computed_field(repr=False, exclude_if=not_)
    def reasons(self) -> dict[str, Any]:
        fields = vars(self)
        return {name: _as_data(text) for name in _text_fields(type(self)) if _is_reason(text := fields[name])}

    @model_validator(mode="before")
    @classmethod
    def _take_reasons(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or not isinstance(fields.get("reasons"), dict):
            return fields
        fields = dict(fields)
        for name, data in fields.pop("reasons").items():
            # Text that was edited since, or stored under another release's catalogue, stands as it is.
            with suppress(KeyError):
                if (reason := _from_data(data)) == fields[name]:
                    fields[name] = reason
        return fields


@cache
def _text_fields(model: type[BaseModel]) -> list[str]:
    def holds_text(kind: Any) -> bool:
        return kind is _KEEP_REASON or any(map(holds_text, get_args(kind)))

    return [name for name, field in model.model_fields.items() if holds_text(field.rebuild_annotation())]


def _is_reason(value: Any) -> bool:
    return bool(value) and any(isinstance(text, Reason) for text in (value if isinstance(value, list) else [value]))


def _as_data(value: Any) -> Any:
    if isinstance(value, Reason):
        return {"code": value.code, "params": {name: _as_data(fact) for name, fact in value.params.items()}}
    return [_as_data(item) for item in value] if isinstance(value, list | tuple) else value


def _from_data(data: Any) -> Any:
    if isinstance(data, dict):
        return Reason(data["code"], {name: _from_data(fact) for name, fact in data["params"].items()})
    return [_from_data(item) for item in data] if isinstance(data, list) else data
