"""brat's standoff files: `name.txt` with `name.ann`, in one folder an annotator."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand.formats.annotations.builder import Builder
from evenhand.formats.annotations.bundle import Bundle, Files, Member
from evenhand.formats.annotations.fitting import Capacity, spans_as
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.names import owners, to_file_name
from evenhand.formats.annotations.placing import as_pieces, place_by_words
from evenhand.formats.annotations.records import (
    UNNAMED,
    Dataset,
    Judgement,
    Kind,
    MarkedSpan,
    Relation,
    as_spans,
)
from evenhand.formats.annotations.values import BadRecord, shown

_QUESTION = "spans"
_CONFIG_FILE = "annotation.conf"
# In our own exports only those who judged an item have a file for it, so an empty one counts.
_OUR_CONFIG = "# Written by Evenhand, layout 1."
# The value of an attribute that has none.
_TRUE = "true"
_UNLABELLED = "related"
_LINE_END = re.compile(r"\r\n?|\n")
_ONE_LINE = re.compile("[^\r\n\x0b\x0c\x1c-\x1e\x85\u2028\u2029]+")
_NOT_IN_NAMES = re.compile(r"[^\w-]")
_SPAN = re.compile(r"(T\S*)\s+(\S+) (\d+ \d+(?:; ?\d+ \d+)*)(?:\t|\s|$)(.*)", re.DOTALL)
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+) (\S+)(?: (\S+))?\s*")
_RELATION = re.compile(r"R\S*\s+(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)(?:\s.*)?")
_NOTE = re.compile(r"#\S*\s+\S+ (\S+)(?:\s(.*))?", re.DOTALL)
_UNREAD = {"E": "events", "N": "links to databases", "*": "equivalences"}


def _name(name: str, losses: Losses) -> str:
    safe = _NOT_IN_NAMES.sub("_", name)
    losses.add("labels and attributes with a space or sign written as '_'", safe != name)
    return safe


def _adapt(span: MarkedSpan, text: str, losses: Losses) -> MarkedSpan:
    pieces = tuple(
        line.span() for start, end in span.pieces for line in _ONE_LINE.finditer(text, start, end)
    )
    losses.add("spans split at a line break", bool(pieces) and pieces != span.pieces)
    note = " ".join(span.note.split())
    losses.add("notes put on one line", note != span.note)
    attributes = {_name(name, losses): _name(value, losses) for name, value in span.attributes}
    label = _name(span.label, losses)
    return MarkedSpan(pieces or span.pieces, label, tuple(sorted(attributes.items())), note)


CAPACITY = Capacity(
    questions=lambda questions: spans_as(_QUESTION, questions),
    pieces=True,
    attributes=True,
    notes=True,
    relations=True,
    adapt=_adapt,
)


def is_in(bundle: Bundle) -> bool:
    return any(one.suffix == ".ann" or one.path.name == _CONFIG_FILE for one in bundle.members)


def read(bundle: Bundle, builder: Builder) -> None:
    encoding = builder.options.encoding
    texts, marks = (
        {one.path.with_suffix(""): one for one in bundle.members if one.suffix == suffix}
        for suffix in (".txt", ".ann")
    )
    for path in sorted(marks.keys() - texts.keys()):
        builder.reject(f"{marks[path].name}: has no {path.name}.txt beside it. Give both.")
    configs = (one for one in bundle.members if one.path.name == _CONFIG_FILE)
    is_ours = any(one.text(encoding).startswith(_OUR_CONFIG) for one in configs)
    named = owners([file.path for file in texts.values()])
    for (path, file), (annotator, identifier) in zip(texts.items(), named, strict=True):
        with builder.at(file.name):
            draft = builder.item(identifier, file.text(encoding, builder.note), {})
            if path not in marks:
                continue
            judgement = _read_marks(marks[path], annotator, draft.item.text, builder)
            if judgement is None:
                continue
            is_seen = builder.options.all_seen or (is_ours and len(path.parts) > 1)
            if judgement.answers[_QUESTION] or is_seen:
                builder.ask(_QUESTION, Kind.SPANS)
                builder.judge(draft, judgement)
            else:
                builder.losses.add(
                    "empty .ann files taken as unopened (--all-seen takes them as nothing found)"
                )
    if not is_ours and any(annotator != UNNAMED for annotator, _ in named):
        builder.note("Each folder is read as the work of one annotator.")


def _read_marks(file: Member, annotator: str, text: str, builder: Builder) -> Judgement | None:
    """None if a line is bad, since the rest would pass for all that the annotator marked."""
    content = file.text(builder.options.encoding, builder.note)
    lines = [(n, line.lstrip()) for n, line in enumerate(_LINE_END.split(content), start=1)]
    spans: dict[str, MarkedSpan] = {}
    links: list[tuple[str, ...]] = []
    # Ids come in any order, so the spans go first.
    for number, line in sorted(lines, key=lambda entry: not entry[1].startswith("T")):
        try:
            if line:
                _read_line(line, text, spans, links, builder.losses)
        except BadRecord as problem:
            builder.reject(f"{file.name}: line {number}: {problem}")
            return None
    relations = sorted(Relation(spans[one], spans[other], label) for label, one, other in links)
    marked = tuple(sorted(set(spans.values())))
    builder.losses.add("spans merged with their like", len(spans) - len(marked))
    return Judgement(annotator, {_QUESTION: marked}, relations=tuple(relations))


def _read_line(
    line: str, text: str, spans: dict[str, MarkedSpan], links: list[tuple[str, ...]], losses: Losses
) -> None:
    if match := _SPAN.fullmatch(line):
        if match[1] in spans:
            raise BadRecord(f"{match[1]} is used twice. Give each span its own id.")
        ends = [piece.split() for piece in match[3].split(";")]
        pieces = place_by_words(text, as_pieces((a, b) for a, b in ends), match[4])
        spans[match[1]] = MarkedSpan(pieces, match[2])
    elif match := _ATTRIBUTE.fullmatch(line):
        if _are_spans([match[2]], spans, losses):
            attributes = dict(spans[match[2]].attributes)
            losses.add("second values of an attribute left out", match[1] in attributes)
            attributes.setdefault(match[1], match[3] or _TRUE)
            spans[match[2]] = replace(spans[match[2]], attributes=tuple(sorted(attributes.items())))
    elif match := _RELATION.fullmatch(line):
        if _are_spans(match.groups()[1:], spans, losses):
            links.append(match.groups())
    elif match := _NOTE.fullmatch(line):
        if _are_spans([match[1]], spans, losses):
            note = "\n".join(filter(None, [spans[match[1]].note, (match[2] or "").strip()]))
            spans[match[1]] = replace(spans[match[1]], note=note)
    elif line[0] in _UNREAD and "\t" in line:
        losses.add(f"{_UNREAD[line[0]]} left out")
    else:
        raise BadRecord(f"{shown(line)} is not a line of brat's. Correct it or remove it.")


def _are_spans(ids: Sequence[str], spans: dict[str, MarkedSpan], losses: Losses) -> bool:
    for one in ids:
        if one.startswith("T") and one not in spans:
            raise BadRecord(f"there is no span {shown(one)}. Correct the id, or remove the line.")
    are_spans = all(one in spans for one in ids)
    losses.add("attributes, notes and relations of events or relations left out", not are_spans)
    return are_spans


def write(dataset: Dataset, losses: Losses) -> Files:
    files, judgements = {}, []
    for item in dataset.items:
        name = to_file_name(item.id)
        # A reader takes one mark at the start for the encoding's, so a text's own needs another.
        text = f"\ufeff{item.text}" if item.text.startswith("\ufeff") else item.text
        if not item.judgements:
            files[f"{name}.txt"] = text
        for judgement in item.judgements:
            path = f"{to_file_name(judgement.annotator)}/{name}"
            files[f"{path}.txt"] = text
            files[f"{path}.ann"] = "".join(_lines(judgement, item.text, losses))
            judgements.append(judgement)
    return {_CONFIG_FILE: _config(dataset, judgements), **files}


def _lines(judgement: Judgement, text: str, losses: Losses) -> Iterator[str]:
    ids = {span: f"T{n}" for n, span in enumerate(as_spans(judgement.answers[_QUESTION]), start=1)}
    for span, key in ids.items():
        ends = ";".join(f"{start} {end}" for start, end in span.pieces)
        yield f"{key}\t{span.label} {ends}\t{' '.join(_ONE_LINE.findall(span.words(text)))}\n"
    attributes = ((key, *pair) for span, key in ids.items() for pair in span.attributes)
    for number, (key, name, value) in enumerate(attributes, start=1):
        yield f"A{number}\t{name} {key}{'' if value == _TRUE else f' {value}'}\n"
    for number, one in enumerate(judgement.relations, start=1):
        losses.add(f"relations with no label called '{_UNLABELLED}'", not one.label)
        label = _name(one.label or _UNLABELLED, losses)
        yield f"R{number}\t{label} Arg1:{ids[one.source]} Arg2:{ids[one.target]}\n"
    for number, span in enumerate((span for span in ids if span.note), start=1):
        yield f"#{number}\tAnnotatorNotes {ids[span]}\t{span.note}\n"


def _config(dataset: Dataset, judgements: list[Judgement]) -> str:
    """brat marks every label that its configuration lacks as an error."""
    spans = [span for one in judgements for span in as_spans(one.answers[_QUESTION])]
    offered = (option for question in dataset.questions for option in question.options)
    labels = {span.label for span in spans} | {_name(option, Losses()) for option in offered}
    links = {_name(r.label or _UNLABELLED, Losses()) for one in judgements for r in one.relations}
    attributes: dict[str, set[str]] = {}
    for name, value in {pair for span in spans for pair in span.attributes}:
        attributes.setdefault(name, set()).add(value)
    lines = [_OUR_CONFIG, "[entities]", *sorted(labels), "[relations]"]
    lines.append("<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>")
    lines += [f"{label}\tArg1:<ENTITY>, Arg2:<ENTITY>" for label in sorted(links)]
    lines += ["[events]", "[attributes]"]
    for name, values in sorted(attributes.items()):
        choices = "" if values == {_TRUE} else f", Value:{'|'.join(sorted(values))}"
        lines.append(f"{name}\tArg:<ENTITY>{choices}")
    return "\n".join(lines) + "\n"
