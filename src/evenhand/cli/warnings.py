"""Tells of results' warnings as they pass, without flooding the terminal."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from evenhand.cli.output import tell

# A corpus can have a warning on every row. The results keep them all.
MOST_WARNINGS = 20


class _Warned(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def warnings(self) -> tuple[str, ...]: ...


Result = TypeVar("Result", bound=_Warned)


def telling_warnings(results: Iterable[Result], *, told: tuple[str, ...] = ()) -> Iterator[Result]:
    """`told` holds the openings of warnings that the user has had already."""
    count = 0
    for result in results:
        for warning in result.warnings:
            if not warning.startswith(told) and (count := count + 1) <= MOST_WARNINGS:
                tell(f"warning: {result.id}: {warning}")
        yield result
    if count > MOST_WARNINGS:
        tell(f"warning: {count - MOST_WARNINGS:,} more, which --format jsonl lists.")
