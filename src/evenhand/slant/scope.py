"""Tells whether a text is about United States politics, which is all that the default set knows."""

from collections import defaultdict
from collections.abc import Sequence

from evenhand.language.english import is_foreign
from evenhand.slant.cleaning import CleanSentence
from evenhand.slant.phrases import actors_in, table

# Words such as "vote" and "liberal" have other uses, so alone they must be more.
_FEWEST_TERMS, _FEWEST_GENERAL_TERMS = 3, 5
_LEAST_RATE = 0.01


def is_us_politics(sentences: Sequence[CleanSentence]) -> bool:
    """It needs several political terms, and more signs of the United States than of elsewhere."""
    english = [sentence for sentence in sentences if not is_foreign(sentence.text.split())]
    found: defaultdict[str, list[str]] = defaultdict(list)
    for sentence in english:
        taken: set[int] = set()
        for at, row in table("politics").find(sentence.words):
            found[row["kind"]].append(row["term"])
            if row["kind"] == "abroad":
                # The Liberal Democrats are not the Democrats.
                taken.update(range(at, at + len(row["term"].split())))
        for actor in actors_in(sentence.words):
            if actor.at not in taken:
                # Every country has a left and a right.
                kind = "politics" if actor.name.startswith("the ") else "us-politics"
                found[kind].append(sentence.words[actor.at])
    political = found["politics"] + found["us-politics"]
    words = sum(len(sentence.words) for sentence in sentences)
    home = 2 * len(found["us-politics"]) + len(found["us-place"])
    return (
        2 * len(english) > len(sentences)
        and len(set(political))
        >= (_FEWEST_TERMS if found["us-politics"] else _FEWEST_GENERAL_TERMS)
        and len(political) >= _LEAST_RATE * words
        and home > len(found["abroad"])
    )
