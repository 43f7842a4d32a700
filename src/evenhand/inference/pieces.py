"""Turns tokens into the word pieces that the encoder reads."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from evenhand.text.span import Span
from evenhand.text.tokens import fold

# A longer token is an address or noise, and its start says all that the encoder needs.
MAX_PIECES_PER_TOKEN = 10


class PieceCutter:
    """Cuts token by token, so that line wraps and double spaces change nothing."""

    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._first, self._last = self._tokenizer.encode("").ids
        self.pieces_of = lru_cache(maxsize=1 << 16)(self._cut_token)

    def _cut_token(self, form: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(form[:80], add_special_tokens=False).ids
        return ids[:MAX_PIECES_PER_TOKEN] or [self._last]

    def cut(self, tokens: Sequence[Span]) -> tuple[list[int], list[int]]:
        """The piece ids, and bounds such that token i is ids[bounds[i]:bounds[i + 1]]."""
        ids, bounds, previous_end = [self._first], [1], -1
        for token in tokens:
            space = "" if token.start == previous_end else " "
            ids += self.pieces_of(space + fold(token.text))
            bounds.append(len(ids))
            previous_end = token.end
        return [*ids, self._last], bounds
