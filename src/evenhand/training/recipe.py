"""What the shared adapter is trained on, in which order."""

from evenhand.training.adapter import Stage
from evenhand.training.example import Example
from evenhand.training.own_data import labelled_news, stereotype_contrasts, written_wording
from evenhand.training.public_data import PublicData

SEED = 0
SOURCES = (
    *("wnc", "babe", "anno-lexical", "allsides", "newsmtsc", "sbic", "implicit-hate", "ud-ewt"),
    "the project's model-written sentences and model-made labels",
)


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

    def news() -> list[list[Example]]:
        """Ends on the text that users bring, with WNC still mixed in so that it is not lost."""
        core = (
            labelled_news(data, "train")
            + written_wording("train")
            + stereotype_contrasts("train")
            + data.babe("train")
            + data.sbic("train")
        )
        people = data.newsmtsc("train")
        return [
            core + data.wnc("train", most_words=3)[::2] + people[::2],
            core + data.wnc("train", most_words=1) + people[1::2],
        ]

    return [Stage("broad", broad, 8e-4, 6e-4), Stage("news", news, 6e-4, 0.0)]
