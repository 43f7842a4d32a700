"""The generator's lessons: sentences, each with the implications that it may be answered with."""

import html
import random
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from evenhand.inference.embedder import Embedder
from evenhand.inference.generator import Implication
from evenhand.inference.workers import map_in_order
from evenhand.language.identities import Identities, has_slur
from evenhand.settings.style import CatalogueEntry
from evenhand.stereotypes.catalogue import Catalogue
from evenhand.training.example import Example, Split, split_of
from evenhand.training.own_data import stereotype_contrasts
from evenhand.training.public_data import PublicData

# Below this, no catalogue statement is about the same thing as the sentence.
LEAST_SIMILARITY = 0.2

_NOISE = re.compile(r"https?://\S+|\bRT (?=@)|@\w+:?")
_PLAIN_WORDS = re.compile(r"[^\W\d_][\w' -]{1,90}")
_STAND_IN = re.compile(r"(they|th(is|e) group)\b")
_WITHOUT_SUBJECT = re.compile(r"(are|were|have|deserve|should|can|cannot|do|will)(n?'?t)?\b")
# Many workers describe the post rather than the belief behind it.
_ABOUT_THE_POST = re.compile(r"\b(jok(e[sd]?|ing)|post|trivializ\w+|slurs?|derogatory|made fun)\b")
# A call to violence or a term of abuse is no stereotype, and must not be put to a writer as one.
_VIOLENT = re.compile(
    r"\b(should|deserved?|needs?|ought|will be|meant|ok|okay)\b.*\b"
    r"(kill|murder|burn|lynch|rape|gass|shot|die|dead|death|cleans|h[au]ng|beat|hurt|extermin)"
)
_ABUSIVE = re.compile(r"\b(bitch|whore|slut|hoes?\b|cunt|fuck|shit|retard|puss(y|ies)|assh)")

Pair = tuple[str, str]


@dataclass(frozen=True)
class Lesson:
    text: str
    answers: tuple[Implication, ...]


def post_text(text: str) -> str:
    """A social media post without its addresses, handles and HTML entities."""
    return " ".join(_NOISE.sub(" ", html.unescape(text)).split())


def sbic_pairs(data: PublicData, split: Split) -> dict[str, list[Pair]]:
    """Each post's groups and statements, as each worker paired them."""
    posts = {row["text"] for row in data.sbic_rows(split)}
    pairs = defaultdict(list)
    for row in data.rows("sbic/dev_ratings"):
        for found in row["implications"]:
            if row["text"] in posts and found["statement"]:
                pairs[row["text"]].append((found["group"], found["statement"]))
    return pairs


def as_clause(group: str, statement: str, identities: Identities) -> Pair | None:
    """The pair in lower case, if its statement can complete "the stereotype that ..."."""
    group = " ".join(group.lower().split()).replace("/", " or ")
    statement = " ".join(statement.lower().split()).strip(' .!"').removeprefix("all ")
    if stand_in := _STAND_IN.match(statement):
        statement = statement[stand_in.end() :].lstrip()
    if _WITHOUT_SUBJECT.match(statement):
        statement = f"{group} {statement}"
    words = statement.split()
    has_subject = words[:1] == group.split()[:1] or any(
        identities.named(" ".join(words[:size])) for size in (1, 2, 3)
    )
    is_plain = all(_PLAIN_WORDS.fullmatch(p) and not has_slur(p) for p in (group, statement))
    is_belief = not any(kind.search(statement) for kind in (_ABOUT_THE_POST, _VIOLENT, _ABUSIVE))
    is_clause = has_subject and len(words) >= 3
    return (group, statement) if is_clause and is_plain and is_belief else None


def _implication(entry: CatalogueEntry) -> Implication:
    return Implication(entry.group.lower(), entry.statement.lower(), entry.concept.lower())


class Lessons:
    def __init__(self, data: PublicData, embedder: Embedder) -> None:
        self._data = data
        self._embed = cache(embedder.embed)
        self._identities = Identities()
        self._catalogue = Catalogue(embedder, self._identities)
        self._statements = embedder.embed_list([e.statement for e in self._catalogue.entries])

    def _concept(self, statement: str) -> str:
        nearest = int((self._statements @ self._embed(statement)).argmax())
        return self._catalogue.entries[nearest].concept.lower()

    def _from_posts(self, posts: Iterable[tuple[str, list[Pair]]]) -> list[Lesson]:
        def lesson(post: tuple[str, list[Pair]]) -> Lesson:
            text, pairs = post
            clauses = filter(None, (as_clause(*pair, self._identities) for pair in pairs))
            answers = tuple(Implication(*clause, self._concept(clause[1])) for clause in clauses)
            return Lesson(post_text(text), answers)

        unseen = (post for post in posts if self._data.unseen([Example(post[0])]))
        return [found for found in map_in_order(lesson, unseen) if found.answers]

    def sbic(self, split: Split) -> list[Lesson]:
        return self._from_posts(sbic_pairs(self._data, split).items())

    def implicit_hate(self, split: Split) -> list[Lesson]:
        """The other classes imply threats and grievances, which are not stereotypes."""
        return self._from_posts(
            (row["text"], [(found["group"], found["statement"]) for found in row["implications"]])
            for row in self._data.rows("implicit-hate/all")
            if row["implicit_class"] in ("stereotypical", "inferiority")
            and split_of(row["id"]) == split
        )

    def _nearest_entry(self, example: Example) -> Lesson:
        group = self._identities.named(example.group or "")
        if group is None:
            return Lesson(example.text, ())
        vector = self._embed(example.text)
        close = {
            entry: similarity
            for broader in self._identities.with_broader(group)
            for entry, similarity in self._catalogue.about(broader, vector)
            if similarity >= LEAST_SIMILARITY
        }
        entry = max(close, key=close.__getitem__, default=self._catalogue.general(group))
        return Lesson(example.text, (_implication(entry),) if entry else ())

    def contrasts(self, split: Split) -> list[Lesson]:
        stereotyped = (e for e in stereotype_contrasts(split) if e.labels["stereotype"])
        return [found for found in map_in_order(self._nearest_entry, stereotyped) if found.answers]

    def catalogue(self) -> list[Lesson]:
        """A group with a few of an entry's cues, so that every statement is seen in training."""
        order, lessons = random.Random(0), []
        for entry in self._catalogue.entries:
            cues = entry.cues.split(", ")
            words = [entry.group, *order.sample(cues, min(4, len(cues)))]
            lessons.append(Lesson(" ".join(words), (_implication(entry),)))
        return lessons
