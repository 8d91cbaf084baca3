"""The puzzles that pages are working on. They are kept in memory only, and the least recently used go first."""

import secrets
import threading
from collections import OrderedDict
from typing import Generic, TypeVar

from foldwise.app.replies import Refusal

Item = TypeVar("Item")


class Shelf(Generic[Item]):
    def __init__(self, capacity: int) -> None:
        self._capacity, self._lock = capacity, threading.Lock()
        self._items: OrderedDict[str, tuple[Item, int]] = OrderedDict()

    def add(self, item: Item, size: int = 1) -> str:
        """Returns a key that nobody else can guess."""
        key = secrets.token_urlsafe(16)
        with self._lock:
            self._items[key] = item, size
            while len(self._items) > 1 and sum(size for _, size in self._items.values()) > self._capacity:
                self._items.popitem(last=False)
        return key

    def get(self, key: str) -> Item:
        with self._lock:
            if key not in self._items:
                raise Refusal(404, "This puzzle is no longer in memory. Open it again, or take a new one.")
            self._items.move_to_end(key)
            return self._items[key][0]
