"""Something to read about a result."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Source:
    title: str
    url: str
