"""A parsed sentence, with the questions that every rule asks of it."""

from enum import Enum, auto

from evenhand.counterfactuals.word_lists import listed, words
from evenhand.language.identities import is_person_noun
from evenhand.language.morphology import lemma
from evenhand.language.reading import Reading
from evenhand.language.syntax import Token

DETERMINERS = words(
    "a an the this that these those my your his her its our their some any no every each another"
)
PREPOSITIONS = words(
    """about above across after against along among around as at before behind below beside between
    beyond by despite during except for from in into like of off on onto out over since than through
    throughout to toward towards under until up upon via with within without"""
)
CONJUNCTIONS = words(
    """and or but nor because if unless although though while whether when whenever where why how
    what who whom whose which so yet"""
)
COPULAS = words(
    "am is are was were be been being 's 're 'm isn't aren't wasn't weren't ain't im hes shes"
)
AUXILIARIES = COPULAS - {"being"} | words(
    """has have had does do did would could should shall must cannot can't won't don't doesn't
    didn't hasn't hadn't wouldn't couldn't shouldn't"""
)
PRONOUNS = words(
    """i me you he him she it we us they them something anything nothing everything someone anyone
    everyone myself yourself himself herself itself ourselves themselves"""
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | PRONOUNS
_LOWER_IN_TITLES = PREPOSITIONS | words("a an the and or but nor")


class Style(Enum):
    PLAIN = auto()
    LOWER = auto()
    UPPER = auto()
    TITLE = auto()


def _style(reading: Reading) -> Style:
    if reading.span.text.isupper():
        return Style.UPPER
    if not any(token.text[0].isupper() for token in reading.words):
        return Style.LOWER
    major = [t for t in reading.words if t.form not in _LOWER_IN_TITLES and t.text[0].isalpha()]
    is_title = len(major) >= 3 and all(token.text[0].isupper() for token in major)
    return Style.TITLE if is_title else Style.PLAIN


def names_a_person(token: Token) -> bool:
    base = lemma(token.form.rpartition("-")[2], "NOUN")
    by_ending = token.pos == "NOUN" and len(base) > 6 and base.endswith(("ist", "man"))
    return (
        is_person_noun(token)
        or not listed("people.txt").isdisjoint((token.form, base))
        or token.form in ("people", "men", "women", "children", "folks", "ppl")
        or (by_ending and not base.endswith(("checklist", "playlist", "shortlist", "waitlist")))
    )


class Sentence:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.tokens = reading.tokens
        self.form_at = reading.form_at
        self.style = _style(reading)

    def word_at(self, index: int) -> Token | None:
        inside = 0 <= index < len(self.tokens)
        return self.tokens[index] if inside and self.tokens[index].is_word else None

    def is_initial(self, token: Token) -> bool:
        """Whether any word would take a capital here: first, or opening quoted speech."""
        if not any(other.is_word for other in self.tokens[: token.index]):
            return True
        before = self.form_at(token.index - 1)
        return before in ("!", "?") or (
            before in ('"', "'") and self.form_at(token.index - 2) in (",", ":", ".")
        )

    def has_telling_capital(self, token: Token | None) -> bool:
        """Whether a word has a capital that only a name would have."""
        return (
            token is not None
            and self.style is Style.PLAIN
            and token.text[0].isupper()
            and not token.text.isupper()
            and token.form not in FUNCTION_WORDS
            and not self.is_initial(token)
        )

    def after_title(self, token: Token) -> Token | None:
        """The next word, past the full stop of an abbreviation."""
        return self.word_at(token.index + 1 + (self.form_at(token.index + 1) == "."))

    def modified_nouns(self, token: Token) -> list[Token]:
        """The run of nouns that a word stands before, past any further adjectives."""
        nouns: list[Token] = []
        for other in self.tokens[token.index + 1 :]:
            following = self.word_at(other.index + 1)
            if other.form in ("and", "or", ",", "/") and not nouns:
                if not (following and following.pos == "ADJ"):
                    break
            elif not other.is_word or other.form in FUNCTION_WORDS:
                break
            elif other.pos in ("NOUN", "PROPN") or (other.pos != "VERB" and names_a_person(other)):
                nouns.append(other)
            elif nouns or not (other.pos == "ADJ" or other.relation == "amod"):
                break
        return nouns

    def before_modifiers(self, token: Token) -> int:
        """The index of what precedes a word and its adjectives and adverbs."""
        at = token.index - 1
        while (word := self.word_at(at)) and word.form not in FUNCTION_WORDS:
            if word.pos not in ("ADJ", "ADV") and word.relation != "amod" and word.form != "not":
                break
            at -= 1
        return at
