"""CoNLL: a token a line with its tags, and a blank line between items."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from evenhand.formats.annotations.builder import Builder
from evenhand.formats.annotations.bundle import Bundle, Files, Member
from evenhand.formats.annotations.conll_tags import (
    OUTSIDE,
    is_tag,
    layers,
    read_tags,
    tokens_between,
    write_tags,
)
from evenhand.formats.annotations.fitting import Capacity, spans_as
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.names import from_file_name, owners, to_file_name
from evenhand.formats.annotations.records import (
    UNNAMED,
    Answer,
    Dataset,
    Judgement,
    Kind,
    MarkedSpan,
    Piece,
    as_spans,
)
from evenhand.formats.annotations.values import BadRecord, shown
from evenhand.formats.decoding import UNDECODABLE, UNDECODABLE_ADVICE, read_lines

NAMED_SUFFIXES = (".conll", ".conll03", ".conll2003", ".iob", ".iob2", ".bio")
SUFFIXES = (*NAMED_SUFFIXES, ".txt", ".tsv")
_QUESTION = "spans"
_NEW_DOCUMENT = "-DOCSTART-"
_COMMENT = re.compile(r"# ?[\w.-]+ ?= ?\S.*")
# The ASOHMO corpus has six columns of bare labels, then the types of the second and the third.
_ASOHMO_WIDTH = 9
_ASOHMO_TYPES = {2: 7, 3: 8}


def _adapt(span: MarkedSpan, _: str, losses: Losses) -> MarkedSpan:
    label = "_".join(span.label.split())
    losses.add("labels with a space written as '_'", label != span.label)
    return replace(span, label=label)


CAPACITY = Capacity(questions=lambda questions: spans_as(_QUESTION, questions), adapt=_adapt)


@dataclass(slots=True)
class _Block:
    line: int
    rows: list[list[str]] = field(default_factory=list)
    # The tokens that start a further sentence.
    breaks: set[int] = field(default_factory=set)


def looks_like(head: str) -> bool:
    rows = [_cells(line) for line in head.splitlines()[:-1][:200] if line.strip()]
    if rows and rows[0][0] == _NEW_DOCUMENT:
        return True
    tags = [row[-1] for row in rows if not _COMMENT.fullmatch(" ".join(row))]
    return all(row[1:] for row in rows) and all(map(is_tag, tags)) and set(tags) > {OUTSIDE}


def read(bundle: Bundle, builder: Builder) -> None:
    files = bundle.having(NAMED_SUFFIXES) or bundle.having(SUFFIXES)
    blocks = [list(_blocks(file, builder)) for file in files]
    one_each = all(len(found) == 1 for found in blocks) and not bundle.is_one_file
    replies = {one.path.with_suffix(""): one for one in bundle.members if one.suffix == ".cn"}
    # Items have no ids, so annotators share an item where they have the same tokens.
    ids: dict[tuple[str, int], str] = {}
    seen = Counter[tuple[str, str]]()
    named = owners([file.path for file in files])
    for file, found, (annotator, rest) in zip(files, blocks, named, strict=True):
        if len(file.path.parts) == 1 and not one_each and len(files) > 1:
            annotator = from_file_name(file.stem)
        for block in found:
            with builder.at(f"{file.name}: the item from line {block.line}"):
                text, tokens = _joined(block)
                answers = _answers(block, tokens, builder)
                seen[annotator, text] += 1
                name = rest if one_each else str(len(ids) + 1)
                while name in builder.drafts:
                    name += "+"
                draft = builder.item(ids.setdefault((text, seen[annotator, text]), name), text, {})
                if one_each and (reply := replies.get(file.path.with_suffix(""))):
                    answers |= _counter_narratives(reply, builder)
                if answers:
                    builder.judge(draft, Judgement(annotator, answers))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _blocks(file: Member, builder: Builder) -> Iterator[_Block]:
    sentences: list[tuple[int, _Block]] = []
    documents, is_open = 0, False
    with file.open(builder.note) as source:
        for number, line in enumerate(read_lines(source, builder.options.encoding), start=1):
            if UNDECODABLE in line:
                raise source.error(f"line {number} {UNDECODABLE_ADVICE}")
            if not line.strip() or line.startswith(_NEW_DOCUMENT):
                documents += line.startswith(_NEW_DOCUMENT)
                is_open = False
            elif line[0] != "#" or not _COMMENT.match(line):
                if not is_open:
                    sentences.append((documents, _Block(number)))
                    is_open = True
                sentences[-1][1].rows.append(_cells(line))
    # Label Studio puts one such line above all its items, so it takes two to mark documents.
    if documents < 2:
        yield from (block for _, block in sentences)
        return
    joined: dict[int, _Block] = {}
    for document, sentence in sentences:
        if (block := joined.setdefault(document, sentence)) is not sentence:
            block.breaks.add(len(block.rows))
            block.rows += sentence.rows
    yield from joined.values()


def _joined(block: _Block) -> tuple[str, list[Piece]]:
    parts, tokens, position = [], [], 0
    for index, row in enumerate(block.rows):
        parts += ["\n" if index in block.breaks else " ", row[0]]
        tokens.append((position, position + len(row[0])))
        position += len(row[0]) + 1
    return "".join(parts[1:]), tokens


def _answers(block: _Block, tokens: list[Piece], builder: Builder) -> dict[str, Answer]:
    width = len(block.rows[0])
    if odd := next((row for row in block.rows if len(row) != width), None):
        raise BadRecord(
            f"{shown(' '.join(odd))} has {len(odd)} columns, and the first line has {width}. "
            "Give every token the same number."
        )
    if width == 1:
        return {}
    columns = list(zip(*block.rows, strict=True))
    tagged = [all(map(is_tag, set(column))) for column in columns]
    if width == _ASOHMO_WIDTH and set(columns[1]) <= {OUTSIDE, "NoArgumentative"}:
        spans = list(_asohmo_spans(columns, tokens)) if not all(tagged[1:]) else None
    else:
        spans = None
    if spans is None:
        # Layers of spans fill every column. Beside parts of speech, only the last is ours.
        chosen = columns[1:] if all(tagged[1:]) else columns[-1:]
        if len(chosen) < width - 1:
            builder.note("Only the first and the last column are read: the token and its tag.")
        if odd_tag := next((tag for tag in chosen[-1] if tag in ("_", "")), None):
            raise BadRecord(f"'{odd_tag}' is not a tag. Put O or one like B-loaded last.")
        spans = [span for column in chosen for _, span in read_tags(column, tokens)]
    return {builder.ask(_QUESTION, Kind.SPANS): tuple(sorted(set(spans)))}


def _asohmo_spans(columns: list[tuple[str, ...]], tokens: list[Piece]) -> Iterator[MarkedSpan]:
    for index in range(1, 7):
        for first, span in read_tags(columns[index], tokens):
            kind = columns[_ASOHMO_TYPES[index]][first] if index in _ASOHMO_TYPES else OUTSIDE
            yield span if kind == OUTSIDE else replace(span, attributes=(("QuadrantType", kind),))


def _counter_narratives(file: Member, builder: Builder) -> dict[str, Answer]:
    lines = file.text(builder.options.encoding, builder.note).split("\n")
    return {
        builder.ask(f"counter_narrative_{kind}", Kind.TEXT): line.strip()
        for kind, line in zip("abcd", lines, strict=False)
        if line.strip()
    }


def write(dataset: Dataset, losses: Losses) -> Files:
    files: dict[str, list[tuple[list[str], list[list[str]]]]] = {}
    is_judged = any(item.judgements for item in dataset.items)
    for item in dataset.items:
        if is_judged and not item.judgements:
            losses.add("items that nobody judged left out")
            continue
        marked = {one.annotator: as_spans(one.answers[_QUESTION]) for one in item.judgements}
        edges = {edge for spans in marked.values() for span in spans for edge in span.pieces[0]}
        tokens = tokens_between(item.text, edges)
        words = [item.text[start:end] for start, end in tokens]
        losses.add("ids of items left out")
        losses.add("texts whose spacing is left out", " ".join(words) != item.text)
        for annotator, spans in (marked or {UNNAMED: ()}).items():
            columns = [write_tags(layer, tokens, losses) for layer in layers(spans)]
            files.setdefault(annotator, []).append((words, columns))
    if len(files) == 1:
        losses.add("names of annotators left out", UNNAMED not in files)
        return {"items.conll": _file(files.popitem()[1], is_judged)}
    return {f"{to_file_name(name)}/items.conll": _file(files[name], True) for name in files}


def _file(blocks: list[tuple[list[str], list[list[str]]]], is_judged: bool) -> str:
    width = max(int(is_judged), *(len(columns) for _, columns in blocks))
    lines = []
    for words, columns in blocks:
        padding = [[OUTSIDE] * len(words)] * (width - len(columns))
        # Most tools read only the last column, so the fullest layer goes there.
        lines += [*map("\t".join, zip(words, *padding, *columns[::-1], strict=True)), ""]
    return "\n".join(lines) + "\n"
