"""What the shared adapter is trained on, in which order."""

from evenhand.training.adapter import Stage
from evenhand.training.example import Example
from evenhand.training.public_data import PublicData

SEED = 0


def stages(data: PublicData) -> list[Stage]:
    def broad() -> list[list[Example]]:
        return [
            data.wnc("train", most_words=6)
            + data.babe("train")
            + data.anno_lexical(4000)
            + data.newsmtsc("train")
            + data.sbic("train")
            + data.implicit_hate(1000)
        ]

    return [Stage("broad", broad, 8e-4, 6e-4)]
