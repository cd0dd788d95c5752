"""One page of a long list."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from toolproof_apis.http.web import HttpError

PAGE_SIZE = 25

_T = TypeVar("_T")


@dataclass(frozen=True)
class Page(Generic[_T]):
    """`number` counts from 1, and `total` is the length of the whole list."""

    items: Sequence[_T]
    number: int
    pages: int
    total: int


def page_of(items: Sequence[_T], number: str) -> Page[_T]:
    """The page that a URL asks for, or the last if there are fewer."""
    pages = max(1, -(-len(items) // PAGE_SIZE))
    wanted = min(max(whole_number(number or "1", "page"), 1), pages)
    return Page(items[(wanted - 1) * PAGE_SIZE : wanted * PAGE_SIZE], wanted, pages, len(items))


def whole_number(text: str, name: str) -> int:
    """A number in a URL."""
    if not text.isdecimal() or len(text) > 9:
        raise HttpError(400, "invalid_number", f"`{name}` must be a whole number.")
    return int(text)
