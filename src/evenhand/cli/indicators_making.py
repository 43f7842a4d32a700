"""`evenhand indicators build` and `import`, the commands that make an index."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from evenhand.cli.chat_options import ChatModelOption, ChatUrlOption
from evenhand.cli.inputs import (
    EncodingOption,
    InputFormatOption,
    Inputs,
    PathsArgument,
    SheetOption,
    TextColumnOption,
)
from evenhand.cli.output import Status, refuse_to_overwrite, tell
from evenhand.errors import InputError, OutputError, SettingsError
from evenhand.formats.options import ReadOptions
from evenhand.formats.rows import Rejection

if TYPE_CHECKING:
    from evenhand.inference.embedder import Embedder
    from evenhand.slant.building import Article, Estimate
    from evenhand.slant.indicator import Indicator
    from evenhand.slant.verification import Drop

Entry = TypeVar("Entry")

IndexOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="INDEX", help="The index to write.")
]
AlphaOption = Annotated[
    float,
    typer.Option(
        min=0,
        max=2,
        metavar="DISTANCE",
        help="Keep one of each cluster of indicators that lie nearer than this. 0 keeps all.",
    ),
]
ConfidenceOption = Annotated[
    float,
    typer.Option(min=1, max=10, metavar="N", help="Drop those of lower confidence."),
]


def build(
    output: IndexOption,
    paths: PathsArgument = None,
    label_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column or key that holds the label.")
    ] = None,
    alpha: AlphaOption = 0.5,
    least_confidence: ConfidenceOption = 6,
    most_characters: Annotated[
        int, typer.Option(min=100, metavar="N", help="Send only so much of each article.")
    ] = 12_000,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate the calls, and send no article.")
    ] = False,
    chat_url: ChatUrlOption = None,
    chat_model: ChatModelOption = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    input_format: InputFormatOption = None,
) -> None:
    """Make an index from labelled articles, through a chat endpoint.

    Give a table with a label column, or a folder for each label. After a stop, run it again.

    Example: evenhand indicators build articles.csv -o parties.index --chat-url URL
    """
    from evenhand.formats.answer_log import AnswerLog
    from evenhand.formats.labelled_articles import labelled_articles
    from evenhand.inference.chat import ChatClient
    from evenhand.inference.chat_errors import ChatError
    from evenhand.settings.endpoint import endpoint_from
    from evenhand.slant.building import Build

    endpoint = endpoint_from(chat_url, chat_model)
    if endpoint is None and not dry_run:
        raise SettingsError(
            "`build` needs a chat model. Name a server with --chat-url or EVENHAND_CHAT_URL, or "
            "write indicators in a table and `import` it."
        )
    _check_output(paths or (), output)
    inputs = Inputs(
        paths,
        None,
        text_column=text_column,
        encoding=encoding,
        sheet=sheet,
        input_format=input_format,
    )
    rejections = _Rejections()
    articles = list(rejections.sift(labelled_articles(inputs, label_column=label_column)))
    # Calls may cost money, so none is made for an index that would lack a whole file.
    if inputs.status is Status.BAD_INPUT:
        raise typer.Exit(Status.BAD_INPUT)
    if not articles:
        raise InputError("no article has a label. Give a table of them, or a folder a label.")

    # The log takes the place of the reply cache, and can tell how much is left to ask.
    answers = AnswerLog(output.with_name(f"{output.name}.answers"))
    client = ChatClient(endpoint, None) if endpoint else None
    model = client.model() if client else ""
    job = Build(_shortened(articles, most_characters), answers, model=model)
    _tell_estimate(articles, job.estimate())
    if dry_run or client is None:
        raise typer.Exit(inputs.status or rejections.status)

    def way_on() -> str:
        kept = f"The answers so far ({len(answers):,}) are kept in {answers.path}. "
        return f"{kept}Run the same command to go on." if len(answers) else "Nothing was built."

    dropped: Counter[Drop] = Counter()
    try:
        indicators = job.run(client, dropped, on_failure=rejections.tell, track=_track)
    except ChatError as error:
        raise ChatError(f"{error} {way_on()}") from error
    except KeyboardInterrupt:
        tell(f"Stopped. {way_on()}")
        raise
    _finish(indicators, dropped, output, alpha=alpha, least_confidence=least_confidence)
    raise typer.Exit(inputs.status or rejections.status)


def import_indicators(
    paths: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Tables; - is standard input.")
    ],
    output: IndexOption,
    alpha: AlphaOption = 0,
    least_confidence: ConfidenceOption = 1,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    input_format: InputFormatOption = None,
) -> None:
    """Make an index from tables of text, category and label, or from IndiTag's file.

    Example: evenhand indicators import indicators.txt -o inditag.index --alpha 0.5
    """
    from evenhand.formats.indicator_tables import read_indicators
    from evenhand.slant.verification import without_conflicts

    _check_output(paths, output)
    options = ReadOptions(encoding=encoding, sheet=sheet, input_format=input_format)
    entries = read_indicators(paths, options, on_note=lambda note: tell(f"note: {note}"))
    rejections = _Rejections()
    dropped: Counter[Drop] = Counter()
    indicators = without_conflicts(rejections.sift(entries), dropped)
    _finish(indicators, dropped, output, alpha=alpha, least_confidence=least_confidence)
    raise typer.Exit(rejections.status)


@cache
def load_embedder() -> "Embedder":
    from evenhand.inference.embedder import Embedder
    from evenhand.inference.models import EMBEDDER
    from evenhand.inference.store import ModelStore

    return Embedder(ModelStore(notify=tell).fetch(EMBEDDER))


class _Rejections:
    def __init__(self) -> None:
        self.status = Status.DONE

    def tell(self, message: str) -> None:
        self.status = Status.ROWS_REJECTED
        tell(f"rejected: {message}")

    def sift(self, entries: Iterable[Entry | Rejection]) -> Iterator[Entry]:
        for entry in entries:
            if isinstance(entry, Rejection):
                self.tell(entry.message)
            else:
                yield entry


def _check_output(paths: Sequence[str], output: Path) -> None:
    """Fails before the long work, not after it."""
    refuse_to_overwrite(paths, output)
    if str(output) == "-" or (os.path.exists(output) and not os.path.isfile(output)):
        raise OutputError(f"{output}: an index must be a file. Give --output a file's name.")
    if not os.path.isdir(output.parent) or not os.access(output.parent, os.W_OK):
        raise OutputError(f"{output}: its folder is missing or read-only. Choose another --output.")


def _shortened(articles: list["Article"], most: int) -> list["Article"]:
    if long := sum(len(article.text) > most for article in articles):
        tell(
            f"note: only the first {most:,} characters are sent of {long:,} of the articles. "
            "--most-characters changes that."
        )
    return [replace(article, text=article.text[:most]) for article in articles]


def _tell_estimate(articles: list["Article"], estimate: "Estimate") -> None:
    counts = Counter(article.label for article in articles)
    labels = ", ".join(f"{label} {count:,}" for label, count in sorted(counts.items()))
    tell(f"Articles: {len(articles):,} ({labels}).")
    tell(
        f"Calls to make: at most {estimate.articles + estimate.checks:,}. That is "
        f"{estimate.articles:,} for articles ({estimate.characters:,} characters) and up to "
        f"{estimate.checks:,} short ones to check indicators."
    )


def _track(steps: Sequence[Any], name: str) -> Iterable[Any]:
    if not sys.stderr.isatty():
        return steps
    from rich.console import Console
    from rich.progress import track

    return track(steps, name, console=Console(stderr=True), transient=True)


def _finish(
    indicators: list["Indicator"],
    dropped: "Counter[Drop]",
    output: Path,
    *,
    alpha: float,
    least_confidence: float,
) -> None:
    from evenhand.formats.index_file import write_index
    from evenhand.slant.indexing import make_index
    from evenhand.slant.verification import confident

    def left_out() -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items() if count)
        return f" Left out: {reasons}." if reasons else ""

    indicators = confident(indicators, dropped, least=least_confidence)
    if not indicators:
        raise InputError(
            f"no indicator is left, so {output} was not written.{left_out()} Check the input, "
            "--least-confidence and any chat model."
        )
    index = make_index(indicators, load_embedder(), dropped, alpha=alpha, track=_track)
    write_index(index, output)
    tell(f"Indicators written to {output}: {len(index):,}.{left_out()}")
