"""What the slant analysis is asked to do."""

from collections.abc import Iterable
from dataclasses import dataclass

from evenhand.errors import SettingsError

# The paper's M. The verdict is calibrated with this many.
TOP_INDICATORS = 5
MOST_INDICATORS = 100
LONGEST_DESCRIPTOR = 500


@dataclass(frozen=True)
class SlantOptions:
    # The reader's own descriptors.
    descriptors: tuple[str, ...] = ()
    top: int = TOP_INDICATORS


def slant_options(descriptors: str | Iterable[str] | None, top: int) -> SlantOptions:
    given = [descriptors] if isinstance(descriptors, str) else list(descriptors or ())
    for text in given:
        if not isinstance(text, str) or not any(map(str.isalnum, text)):
            raise SettingsError(
                f'descriptor: {text!r} has no words. Give a statement, such as "Blames the mayor".'
            )
        if len(text) > LONGEST_DESCRIPTOR:
            raise SettingsError(
                f"descriptor: has {len(text):,} characters. Keep it to {LONGEST_DESCRIPTOR}."
            )
    if not isinstance(top, int) or not 1 <= top <= MOST_INDICATORS:
        raise SettingsError(f"top indicators: {top!r} is not from 1 to {MOST_INDICATORS}.")
    return SlantOptions(tuple(dict.fromkeys(" ".join(text.split()) for text in given)), top)
