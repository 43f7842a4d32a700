"""What `counter` is asked to do."""

from dataclasses import dataclass
from typing import Literal

from evenhand.errors import SettingsError
from evenhand.settings.endpoint import Endpoint

ALTERNATIVES = 2
MOST_ALTERNATIVES = 5
SHORTEST_LIMIT = 60


@dataclass(frozen=True, kw_only=True)
class CounterOptions:
    # None detects each message's language.
    language: Literal["en", "es"] | None = None
    insist: bool = False
    max_length: int | None = None
    alternatives: int = ALTERNATIVES
    endpoint: Endpoint | None = None

    def __post_init__(self) -> None:
        if self.language not in (None, "en", "es"):
            raise SettingsError(f"language: is {self.language!r}. Use en or es, or leave it out.")
        if not isinstance(self.insist, bool):
            raise SettingsError(f"insist: is {self.insist!r}. Use true or false.")
        length = self.max_length
        if length is not None and (type(length) is not int or length < SHORTEST_LIMIT):
            raise SettingsError(
                f"max length: is {length!r}. Give a number of characters, {SHORTEST_LIMIT} or more."
            )
        if type(self.alternatives) is not int or not 0 <= self.alternatives <= MOST_ALTERNATIVES:
            raise SettingsError(
                f"alternatives: is {self.alternatives!r}. Give 0 to {MOST_ALTERNATIVES}."
            )
