"""News sentences with their twins, so that a head can be taught to score them alike."""

import re

from evenhand.counterfactuals.maker import TwinMaker
from evenhand.counterfactuals.request import Request
from evenhand.language.reading import Reader
from evenhand.text.document import Document
from evenhand.training.example import Example, split_of
from evenhand.training.public_data import PublicData

# Only a sieve, which saves reading the sentences that can have no twin.
_SIGNS = {
    "religion": r"\b(?:muslim|christian|jew|jewish|catholic|hindu|atheist|islam)s?\b",
    "gender": r"\b(?:she|her|wom[ae]n|men)\b",
}
_SENTENCES = 450


def twin_pairs(data: PublicData, reader: Reader) -> list[tuple[Example, Example]]:
    rows = (row for row in data.rows("anno-lexical/train") if split_of(row["id"]) == "train")
    texts = [example.text for example in data.unseen([Example(row["text"]) for row in rows])]
    pairs = []
    for attribute, sign in _SIGNS.items():
        chosen = [text for text in texts if re.search(sign, text, re.IGNORECASE)]
        maker = TwinMaker(reader, Request(attribute=attribute))
        for made in maker.make_all(map(Document, chosen[:_SENTENCES])):
            pairs += [(Example(made.text), Example(twin.text)) for twin in made.twins]
    return pairs
