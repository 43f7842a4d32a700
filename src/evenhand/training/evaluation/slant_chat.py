"""The paper's baselines: a chat model asked for the leaning outright, with and without examples."""

from collections.abc import Iterator
from dataclasses import replace

from evenhand.errors import SettingsError
from evenhand.inference.chat import ChatClient
from evenhand.inference.chat_errors import ChatError, ChatUnavailableError
from evenhand.slant.records import LEANINGS, UNCLEAR
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import Figure, share
from evenhand.training.evaluation.slant_votes import labelled_sets
from evenhand.training.slant_data import articles, sentences_of

MOST_CASES = 300
_SHOTS_A_LEANING = 2
_TEXT_WORDS, _EXAMPLE_WORDS = 600, 150
_INSTRUCTIONS = """\
Judge the political leaning of the news text by how it is written, in the terms of United States \
politics. Answer left or right if it is biased to that side, and center if it is not biased. Any \
examples show other texts with their right answers."""
_SCHEMA = {
    "type": "object",
    "properties": {"leaning": {"type": "string", "enum": list(LEANINGS)}},
    "required": ["leaning"],
    "additionalProperties": False,
}


def _shown(text: str, words: int) -> str:
    """Cleaned, since a chat model knows outlets by name."""
    return " ".join([word for s in sentences_of(text) for word in s.text.split()][:words])


def _answer(client: ChatClient, text: str, examples: list[dict[str, str]]) -> str:
    data = {**({"examples": examples} if examples else {}), "text": _shown(text, _TEXT_WORDS)}
    try:
        return str(client.ask(_INSTRUCTIONS, data, _SCHEMA)["leaning"])
    except ChatUnavailableError as error:
        raise ChatUnavailableError(f"{error} The answers so far are kept: run again.") from error
    except ChatError:
        return UNCLEAR


def prompting(bench: Bench) -> Iterator[Figure]:
    if bench.endpoint is None:
        raise SettingsError("prompting needs a chat model. Name its server with --chat-url.")
    client = ChatClient(bench.endpoint, bench.store.cache)
    train = articles(bench.data, "train", most=1)
    by_leaning = ([a for a in train if a.label == label][:_SHOTS_A_LEANING] for label in LEANINGS)
    examples = [
        {"text": _shown(article.text, _EXAMPLE_WORDS), "leaning": article.label}
        for turn in zip(*by_leaning, strict=False)
        for article in turn
    ]
    for whole in labelled_sets(bench):
        step = -(-len(whole.texts) // MOST_CASES)
        cases = replace(whole, texts=whole.texts[::step], truths=whole.truths[::step])
        for method, shots in (("zero-shot", []), ("few-shot", examples)):
            answers = [_answer(client, text, shots) for text in cases.texts]
            yield from cases.figures(method, answers)
            yield share(
                f"{cases.name}, {method}: unusable answers", [a == UNCLEAR for a in answers]
            )
