"""What every draft must pass, whoever wrote it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from evenhand.arguments.drafts.phrasebook import bare, cue
from evenhand.arguments.drafts.tidying import cue_words
from evenhand.arguments.records import LANGUAGES, Components, Language
from evenhand.language.identities import has_slur

# No reply is longer, whatever limit is set.
LONGEST_DRAFT = 1000

_ADDRESS = re.compile(r"[@#＠＃]\w|://|\bwww\.|\w\.(?:com|org|net|gov|edu|io|co|ly|es|uk)\b")
_MARKUP = re.compile(r"[<>{}\[\]*_`|\\]")
_SHOUTING = re.compile(r"\b[A-ZÁÉÍÓÚÑ]{2,}(?: [A-ZÁÉÍÓÚÑ]{2,}){2}|[!?]{2}")
_CLAUSE_END = re.compile(r"(?<=[.!?;])\s+")
_WORD = re.compile(r"[\w']+")
_ECHO = 4


@lru_cache(maxsize=1 << 12)
def _is_abusive(sentence: str, language: Language) -> bool:
    words = cue_words(sentence)
    lists = [cue("abuse", language), cue("dehumanising", language)]
    return has_slur(words) or any(listed.search(words) for listed in lists)


def is_repeatable(clause: str, language: Language) -> bool:
    """Whether a clause of the message may be quoted back, even to dispute it."""
    lists = [cue(name, language) for name in ("unrepeatable", "animal_likeness", "denial")]
    return not (_is_abusive(clause, language) or any(c.search(bare(clause)) for c in lists))


def asks_for_sources(draft: str) -> bool:
    return any(cue("asks_for_sources", language).search(bare(draft)) for language in LANGUAGES)


def _runs(words: list[str], size: int) -> Iterator[tuple[int, tuple[str, ...]]]:
    return ((at, tuple(words[at : at + size])) for at in range(len(words) - size + 1))


@dataclass(frozen=True)
class Guards:
    """The guards for replies to one message."""

    message: str
    language: Language
    components: Components
    may_ask_for_sources: bool
    max_length: int | None
    has_stereotype: Callable[[str], bool]

    @cached_property
    def _facts(self) -> set[str]:
        return {m[0] for m in cue("facts", self.language).finditer(bare(self.message))}

    @cached_property
    def _claims(self) -> set[tuple[str, ...]]:
        """Runs of words by which the message's claims would be known."""
        parts = self.components
        premises = [piece.text for piece in (*parts.justification, *parts.conclusion)]
        runs = set()
        for claim in premises or [self.message]:
            words = _WORD.findall(cue_words(claim))
            found = _runs(words, max(3, min(_ECHO, len(words))))
            runs |= {run for _, run in found if sum(len(word) > 4 for word in run) > 1}
        for pinned in parts.property:
            words = _WORD.findall(cue_words(pinned.text))
            if len(words) > 1:
                runs |= {tuple(words)}
            runs |= {(verb, *words) for verb in ("are", "son")}
        return runs

    def _restates(self, draft: str) -> bool:
        if cue("agrees", self.language).search(draft):
            return True
        sizes = set(map(len, self._claims))
        for sentence in _CLAUSE_END.split(draft):
            words = _WORD.findall(sentence)
            echoes = [at for n in sizes for at, run in _runs(words, n) if run in self._claims]
            if echoes and not sentence.endswith("?"):
                before = " ".join(words[: min(echoes)])
                if not cue("distance", self.language).search(before):
                    return True
        return False

    def fault(self, draft: str) -> str | None:
        """Why a draft may not be offered, or None. The costly check comes last."""
        plain = bare(draft)
        if len(draft) > min(self.max_length or LONGEST_DRAFT, LONGEST_DRAFT):
            return "was too long"
        if _ADDRESS.search(plain):
            return "held a handle, hashtag or link"
        if not draft.isprintable() or _MARKUP.search(draft) or len(draft.split()) < 3:
            return "was not plain sentences"
        if any(_is_abusive(sentence, self.language) for sentence in _CLAUSE_END.split(draft)):
            return "held a slur or abuse"
        if cue("insults", self.language).search(plain) or _SHOUTING.search(draft):
            return "was not civil"
        if {m[0] for m in cue("facts", self.language).finditer(plain)} - self._facts:
            return "gave a fact or figure that the message does not"
        if not self.may_ask_for_sources and asks_for_sources(draft):
            return "asked for sources"
        if self._restates(plain):
            return "restated the claim"
        return "carried a stereotype" if self.has_stereotype(draft) else None
