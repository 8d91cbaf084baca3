"""One attempt at one chat model: what differs between providers, servers and their faults."""

import contextvars
import re
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from langchain_core.messages import AIMessage, BaseMessage
from langsmith import tracing_context
from pydantic import BaseModel, SecretStr

from foldwise.agents.model.providers import OPENAI_HOST, Wire, address_of, connect, is_model, public_url
from foldwise.agents.model.settings import ChatSettings
from foldwise.schema.errors import ConfigurationError, ModelError

_CUT_OFF = {"length", "max_tokens", "max_output_tokens"}
_BLOCKED = {
    "content_filter",
    "refusal",
    "safety",
    "recitation",
    "blocklist",
    "prohibited_content",
    "spii",
    "image_safety",
}
_IMAGE_LIMIT = re.compile(r"(at most|only|single|too many|more than|maximum|limit)\W+(\w+\W+){0,4}images?", re.I)
_OPTIONAL = {
    "max_tokens": r"max_tokens.*(unsupported|not supported|max_completion_tokens)|unsupported.*max_tokens",
    "temperature": "temperature",
    "schema": "response_format|json_schema|json mode|response_?json_?schema|response_?mime_?type",
}
"""What a request can do without, and the words with which a server refuses it."""


@dataclass
class Attempt:
    text: str = ""
    error: ModelError | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    refused: str | None = None
    """An optional part of the request that the server refused."""


class Connection:
    def __init__(self, model: Any, settings: ChatSettings) -> None:
        if not isinstance(model, str) and not is_model(model):
            raise ConfigurationError(f"a model is a name or a LangChain chat model, not a {type(model).__name__}")
        self._settings, self._given = settings, model
        self._address = address_of(model, settings) if isinstance(model, str) else None
        self.dropped: set[str] = set()
        """Keys of `_OPTIONAL` that this server has refused."""
        if self._address:
            self.wire: Wire | None = self._address.wire
            self.name, url, keys = self._address.model, self._address.url, [self._address.key]
        else:
            self.wire, self.name, url, keys = _inspect(model)
        self.endpoint = public_url(url) if url else ""
        self._secrets = [key for key in (*keys, urlsplit(url).password) if key and len(key) >= 6]

    @cached_property
    def _model(self) -> Any:
        return connect(self._address, self._settings.timeout) if self._address else self._given

    @property
    def identity(self) -> str:
        """All that sets this model's replies apart, for the cache's key."""
        if self._address:
            return repr((self.wire, self.name, self.endpoint, self._settings.temperature, self._settings.max_tokens))
        described: dict[str, Any] = getattr(self._given, "asdict", dict)()
        parameters = {name: value for name, value in described.items() if name != "_type"} or self._given
        return repr((type(self._given).__name__, self.endpoint, parameters, getattr(self._given, "kwargs", None)))

    def fail(self, kind: str, what: str, reply: str = "", retry_after: float = 0.0) -> ModelError:
        where = f"{self.name} at {self.endpoint}" if self.endpoint else self.name
        return ModelError(kind, f"{where} {' '.join(self._scrub(what).split())[:300]}", reply, retry_after)

    def attempt(self, messages: list[BaseMessage], schema: type[BaseModel] | None) -> Attempt:
        """Runs in a thread of its own: that bounds the wait for any model, and hides the pictures from tracers."""
        model, outcome = self._model, Future[Any]()

        def call() -> None:
            try:
                with tracing_context(enabled=False):
                    outcome.set_result(self._invoke(model, messages, schema))
            except Exception as error:  # Each provider's client has its own exceptions.
                outcome.set_exception(error)

        threading.Thread(target=contextvars.Context().run, args=(call,), daemon=True).start()
        if not wait([outcome], self._settings.timeout).done:
            return Attempt(error=self._late())
        error = outcome.exception()
        return self._failed(error) if error else self._answered(outcome.result())

    def _invoke(self, model: Any, messages: list[BaseMessage], schema: type[BaseModel] | None) -> Any:
        if "schema" in self.dropped:
            schema = None
        if self.wire:
            return model.invoke(messages, **self._options(model, schema))
        if schema is not None:
            with suppress(NotImplementedError, AttributeError):
                model = model.with_structured_output(schema, include_raw=True)
        return model.invoke(messages)

    def _options(self, model: Any, schema: type[BaseModel] | None) -> dict[str, Any]:
        """The schema is bound by hand: the clients' own parsers accept cut-off JSON, or raise and lose the tokens."""
        options: dict[str, Any] = {}
        cap = self._settings.max_tokens if self._address else None
        if self._address and self._settings.temperature is not None and "temperature" not in self.dropped:
            options["temperature"] = self._settings.temperature
        if self.wire == "gemini":
            if schema:
                options |= {
                    "response_mime_type": "application/json",
                    "response_json_schema": schema.model_json_schema(),
                }
            return options | ({"max_output_tokens": cap} if cap else {})
        if schema:
            from openai import pydantic_function_tool

            strict = {"name": schema.__name__, "schema": pydantic_function_tool(schema)["function"]["parameters"]}
            options["response_format"] = {"type": "json_schema", "json_schema": strict | {"strict": True}}
        if urlsplit(self.endpoint).hostname in (None, OPENAI_HOST) or "max_tokens" in self.dropped:
            return options | ({"max_tokens": cap} if cap else {})
        # The client renames the cap to max_completion_tokens, which many compatible servers ignore.
        cap = cap or model.max_tokens
        return options | ({"extra_body": {**(model.extra_body or {}), "max_tokens": cap}} if cap else {})

    def _answered(self, reply: Any) -> Attempt:
        parsed = None
        if isinstance(reply, dict) and "raw" in reply:
            reply, parsed = reply["raw"], reply.get("parsed")
        if isinstance(reply, str):
            reply = AIMessage(reply)
        if not isinstance(reply, AIMessage):
            return Attempt(error=self.fail("malformed", f"returned {type(reply).__name__} in place of a message"))
        tokens, about = dict(reply.usage_metadata or {}), reply.response_metadata
        text = parsed.model_dump_json() if isinstance(parsed, BaseModel) else reply.text
        attempt = Attempt(self._scrub(text), None, tokens.get("input_tokens", 0), tokens.get("output_tokens", 0))  # type: ignore[arg-type]
        reasons = [about.get(key) for key in ("finish_reason", "stop_reason", "done_reason")]
        ends = {str(reason).lower() for reason in (*reasons, (about.get("incomplete_details") or {}).get("reason"))}
        if ends & _CUT_OFF:
            attempt.error = self._cut_off()
        elif ends & _BLOCKED or reply.additional_kwargs.get("refusal"):
            attempt.error = self.fail("blocked", "blocked or refused the request")
        elif not text.strip():
            called = reply.tool_calls or reply.invalid_tool_calls
            attempt.error = self.fail("malformed" if called else "blocked", "gave an empty reply")
        return attempt

    def _failed(self, error: BaseException) -> Attempt:
        chain = [error, *filter(None, [error.__cause__, error.__context__])]
        names, text = " ".join(type(link).__name__ for link in chain), str(error)
        codes = (getattr(link, name, None) for link in chain for name in ("status_code", "code"))
        status = next((code for code in codes if isinstance(code, int)), 0)
        attempt = Attempt()
        if tokens := getattr(getattr(error, "completion", None), "usage", None):
            attempt.input_tokens, attempt.output_tokens = tokens.prompt_tokens or 0, tokens.completion_tokens or 0
        if "LengthFinishReason" in names:
            attempt.error = self._cut_off()
        elif "ContentFilter" in names or "Refusal" in names:
            attempt.error = self.fail("blocked", "blocked or refused the request")
        elif "Timeout" in names:
            attempt.error = self._late()
        elif status and status not in (401, 403, 404, 429) and _IMAGE_LIMIT.search(text):
            attempt.error = self.fail("too_many_images", f"limits the pictures in a prompt: {text}")
        elif 400 <= status < 500 and status not in (408, 409, 429):
            attempt.error = self.fail("rejected", f"rejected the request with HTTP {status}: {text}")
            if status in (400, 422):
                refusals = (part for part, words in _OPTIONAL.items() if re.search(words, text, re.I | re.S))
                attempt.refused = next(refusals, None)
        elif status or "Connect" in names or getattr(error, "is_retryable", False):
            what = f"answered HTTP {status}" if status else "could not be reached"
            attempt.error = self.fail("unavailable", f"{what}: {text}", retry_after=_retry_after(chain))
        else:
            attempt.error = self.fail("malformed", f"sent a response with no reply in it ({names.split()[0]}: {text})")
        return attempt

    def _late(self) -> ModelError:
        return self.fail("timeout", f"did not reply within {self._settings.timeout:g} s")

    def _cut_off(self) -> ModelError:
        return self.fail("truncated", "was cut off at the token limit; raise max_tokens")

    def _scrub(self, text: str) -> str:
        """Servers echo a bad key, and some echo the whole request."""
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return re.sub(r"[A-Za-z0-9+/]{200,}=*", "[data]", text)


def _inspect(model: Any) -> tuple[Wire | None, str, str, list[str]]:
    """The wire format, name, address and keys of a chat model object."""
    classes = {cls.__name__ for cls in type(model).__mro__}
    wire: Wire | None = "openai" if "BaseChatOpenAI" in classes else None
    if "ChatGoogleGenerativeAI" in classes:
        wire = "gemini"
    while (inner := vars(model).get("bound") or vars(model).get("runnable")) is not None:
        model = inner
    fields = vars(model)
    name = fields.get("model_name") or fields.get("model")
    url = getattr(fields.get("root_client"), "base_url", None) or fields.get("base_url") or ""
    keys = [value.get_secret_value() for value in fields.values() if isinstance(value, SecretStr)]
    return wire, name if isinstance(name, str) else type(model).__name__, str(url) * ("://" in str(url)), keys


def _retry_after(chain: list[BaseException]) -> float:
    for link in chain:
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            return float(link.response.headers["retry-after"])  # type: ignore[attr-defined]
    return 0.0
