"""Sets up the slant analysis, which reads whole documents and needs no encoder."""

from typing import TYPE_CHECKING, Any

from evenhand.checker.models import LoadedModels
from evenhand.checker.report import Sentence
from evenhand.checker.sentence import CheckedSentence
from evenhand.language.english import is_foreign
from evenhand.language.sentiment import sentence_sentiment
from evenhand.settings.options import CheckOptions
from evenhand.text.passage import Passage
from evenhand.text.span import Span
from evenhand.text.tokens import is_word, tokenize

if TYPE_CHECKING:
    from evenhand.slant.analysis import SlantAnalysis
    from evenhand.slant.index import IndicatorIndex


def load_slant(
    models: LoadedModels, options: CheckOptions, indicators: "IndicatorIndex | None"
) -> tuple["SlantAnalysis | None", dict[str, Any]]:
    """The analysis if it was asked for, and its versions for the report."""
    if "slant" not in options.analyses:
        return None, {}
    from evenhand.slant.analysis import SlantAnalysis

    versions: dict[str, Any] = {}
    chat = None
    if options.endpoint:
        from evenhand.inference.chat import ChatClient
        from evenhand.slant.chatted import ChatDescriber

        chat = ChatDescriber(ChatClient(options.endpoint, models.store.cache), models.store.notify)
        versions["chat"] = {"url": options.endpoint.url, "model": options.endpoint.model}
    asked, top = options.slant.descriptors, options.slant.top
    analysis = SlantAnalysis(models.embedder, top=top, index=indicators, asked=asked, chat=chat)
    versions["slant"] = {
        "weights": analysis.weights.id,
        "indicators": "default" if indicators is None else "own",
        "top_indicators": top,
    }
    return analysis, versions


def unread_sentence(passage: Passage, prose: Span) -> CheckedSentence:
    """What can be said of a sentence without the encoder."""
    span = passage.span(prose.start, prose.end)
    place = (span.start, span.end, span.text)
    if is_foreign([token.text for token in tokenize(prose.text) if is_word(token.text)]):
        return CheckedSentence(Sentence(*place, None, None, None, None, None, "not-english"))
    return CheckedSentence(
        Sentence(*place, None, *sentence_sentiment(prose.text), None, None, None)
    )
