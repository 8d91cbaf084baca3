"""The page's addresses."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from foldwise.app import practice, solving
from foldwise.app.guard import Guard
from foldwise.app.replies import Refusal, render
from foldwise.app.shelf import Shelf
from foldwise.app.workers import Workers
from foldwise.graph import Context
from foldwise.report import pages
from foldwise.schema.puzzle import MAX_TEXT_CHARACTERS
from foldwise.schema.reason import Reason

MAX_UPLOAD_BYTES = 40_000_000
_MAX_JSON_BYTES = 200_000
_KEPT_PIXEL_BYTES = 800_000_000
_KEPT_EXERCISES = 200
_SCRIPTS = ("talk.js", "corners.js", "solve.js", "practice.js")

Form = TypeVar("Form", bound=BaseModel)


def create_app(context: Context, host: str = "127.0.0.1", use_ocr: bool = True) -> Starlette:
    site = _Site(context, use_ocr)
    return Starlette(
        routes=[
            Route("/", site.page),
            Route("/app.js", site.script),
            Route("/app.css", site.style),
            Route("/uploads", site.upload, methods=["POST"]),
            Route("/puzzles/{key}", site.solve, methods=["POST"]),
            Route("/puzzles/{key}/report", site.report),
            Route("/exercises", site.exercise, methods=["POST"]),
            Route("/exercises/{key}", site.answer, methods=["POST"]),
        ],
        middleware=[Middleware(Guard, host=host)],
        exception_handlers={Refusal: _refuse},
        lifespan=site.lifespan,
    )


class _Site:
    def __init__(self, context: Context, use_ocr: bool) -> None:
        self._context, self._use_ocr, self._workers = context, use_ocr, Workers()
        self._uploads: Shelf[solving.Upload] = Shelf(_KEPT_PIXEL_BYTES)
        self._exercises: Shelf[practice.Exercise] = Shelf(_KEPT_EXERCISES)

    @asynccontextmanager
    async def lifespan(self, app: Starlette) -> AsyncIterator[None]:
        yield
        self._workers.close()

    async def page(self, request: Request) -> Response:
        is_private = self._context.resolved_engine == "geometry" and self._context.verifier in (None, "geometry")
        limits = {"upload": MAX_UPLOAD_BYTES, "question": MAX_TEXT_CHARACTERS}
        topics = {key: topic for key, (_, topic) in practice.topics().items()}
        titles = {key: topic.title for key, topic in topics.items()}
        levels = {key: topic.difficulties for key, topic in topics.items()}
        return HTMLResponse(render("app.html", limits=limits, is_private=is_private, topics=titles, levels=levels))

    async def script(self, request: Request) -> Response:
        return Response(";\n".join([pages.script(), *map(_static, _SCRIPTS)]), media_type="text/javascript")

    async def style(self, request: Request) -> Response:
        return Response(pages.style() + _static("app.css"), media_type="text/css")

    async def upload(self, request: Request) -> Response:
        name = request.query_params.get("name") or "picture"
        refusal = Reason("upload_too_large", size=MAX_UPLOAD_BYTES // 10**6)
        content = await _body(request, MAX_UPLOAD_BYTES, refusal)
        return await self._workers.stream(solving.take_in(content, name[:200], self._uploads, self._use_ocr))

    async def solve(self, request: Request) -> Response:
        key, corrections = request.path_params["key"], await _form(request, solving.Corrections)
        return await self._workers.stream(
            solving.solve_in_stages(key, self._uploads.get(key), corrections, self._context)
        )

    def report(self, request: Request) -> Response:
        story = self._uploads.get(request.path_params["key"]).story
        if story is None:
            raise Refusal(409, "This puzzle has not been solved yet.")
        headers = {"Content-Disposition": 'attachment; filename="foldwise-report.html"'}
        return HTMLResponse(pages.page([story]).encode("utf-8", "replace"), headers=headers)

    async def exercise(self, request: Request) -> Response:
        return await self._workers.stream(practice.set_exercise(await _form(request, practice.Wish), self._exercises))

    async def answer(self, request: Request) -> Response:
        attempt = await _form(request, practice.Attempt)
        return JSONResponse(practice.mark(self._exercises.get(request.path_params["key"]), attempt))


async def _refuse(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return refusal.response()


async def _body(request: Request, limit: int, refusal: str) -> bytes:
    if int(request.headers.get("content-length", 0)) > limit:
        raise Refusal(413, refusal)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise Refusal(413, refusal)
    except ClientDisconnect:
        raise Refusal(400, "The upload was cut off.") from None
    return bytes(body)


async def _form(request: Request, form: type[Form]) -> Form:
    try:
        return form.model_validate_json(await _body(request, _MAX_JSON_BYTES, "The request is too large."))
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal(400, f"{'.'.join(map(str, fault['loc']))[:80] or 'request'}: {fault['msg']}") from None


def _static(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text("utf-8")
