"""Runs slow work on a few threads, and streams its events to the page as they come."""

import asyncio
import json
import logging
import os
import threading
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor

from starlette.responses import Response, StreamingResponse

from foldwise.app.replies import Event, Events, Refusal
from foldwise.schema.errors import FoldwiseError

MAX_WAITING = 64
_THREADS = min(4, max(2, os.cpu_count() or 2))


class Workers:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_THREADS, "foldwise")
        self._places = threading.Semaphore(MAX_WAITING)
        self._closed = False

    async def stream(self, events: Events) -> Response:
        """A fault before the first event sets the status. A later one is the last event."""
        if not self._places.acquire(blocking=False):
            raise Refusal(503, "Foldwise is busy with other puzzles. Try again in a moment.")
        loop, abandoned = asyncio.get_running_loop(), threading.Event()
        queue: asyncio.Queue[Event | Refusal | None] = asyncio.Queue()

        def post(item: Event | Refusal | None) -> None:
            if not self._closed:
                loop.call_soon_threadsafe(queue.put_nowait, item)

        def work() -> None:
            try:
                for event in events:
                    post(event)
                    if abandoned.is_set() or self._closed:
                        break
            except FoldwiseError as error:
                post(error if isinstance(error, Refusal) else Refusal(400, error.text))
            except Exception:  # The page must hear of it, and other people's puzzles go on.
                logging.getLogger(__name__).exception("A puzzle failed")
                post(Refusal(500, "Foldwise failed on this puzzle. The terminal that runs it shows the details."))
            finally:
                self._places.release()
                post(None)

        async def lines(item: Event | Refusal | None) -> AsyncIterator[str]:
            try:
                while item is not None:
                    yield json.dumps(item.event if isinstance(item, Refusal) else item) + "\n"
                    item = await queue.get()
            finally:
                abandoned.set()

        self._pool.submit(work)
        first = await queue.get()
        if isinstance(first, Refusal):
            raise first
        return StreamingResponse(lines(first), media_type="application/x-ndjson")

    def close(self) -> None:
        self._closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)
