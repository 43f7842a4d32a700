"""The words that set each group apart: log-odds with an informative Dirichlet prior.

This is the method of Monroe, Colaresi and Quinn (2008). A word counts once a document, so that
one long article cannot make a word typical of its group.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from evenhand.coverage.prose import plain_words
from evenhand.coverage.question import Named
from evenhand.coverage.records import Word
from evenhand.coverage.tally import GroupTally

MOST_WORDS = 15
_FEWEST_DOCUMENTS = 3
_LEAST_Z = 1.0
# The prior is the whole corpus's use of each word, shrunk to this many words.
PRIOR_WORDS = 500


def distinctive_words(groups: Sequence[GroupTally], named: Sequence[Named]) -> Iterator[Word]:
    everywhere = Counter[str]()
    for group in groups:
        everywhere.update(group.words)
    aliases = plain_words(" ".join(alias for subject in named for alias in subject.aliases)).split()
    names = {*aliases, *(f"{word}s" for word in aliases)}
    total = everywhere.total()
    for group in groups:
        words = sorted(
            word
            for word, count in group.words.items()
            if count >= _FEWEST_DOCUMENTS and word not in names and word[0].isalpha()
        )
        size = group.words.total()
        if not words or len(everywhere) < 2:
            continue
        here = np.array([group.words[word] for word in words], float)
        overall = np.array([everywhere[word] for word in words], float)
        elsewhere, prior = overall - here, PRIOR_WORDS * overall / total
        log_odds = np.log((here + prior) / (size + PRIOR_WORDS - here - prior))
        log_odds -= np.log((elsewhere + prior) / (total - size + PRIOR_WORDS - elsewhere - prior))
        z = log_odds / np.sqrt(1 / (here + prior) + 1 / (elsewhere + prior))
        for at in np.argsort(-z, kind="stable")[:MOST_WORDS]:
            if z[at] >= _LEAST_Z:
                figures = round(float(log_odds[at]), 3), round(float(z[at]), 2)
                yield Word(words[at], group.name, *figures, int(here[at]), int(elsewhere[at]))
