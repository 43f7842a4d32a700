"""A sound file for each parser, and what must hold of all that is made of its mutations."""

import gzip
import hashlib
import io
import json
import random
import zipfile
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import samples
from coverage_reports import ADA_AND_BO, report
from limit_cases import news
from mutations import mutated

from evenhand.collecting.plan import Step
from evenhand.collecting.store import Store
from evenhand.corpus.journal import Journal
from evenhand.counterfactuals.flipping import Flipper, Item
from evenhand.counterfactuals.vocabulary import shipped_vocabulary
from evenhand.coverage.comparison import compare
from evenhand.coverage.question import Question as Asked
from evenhand.coverage.reports import SavedReport, saved_report
from evenhand.errors import EvenhandError, InputError
from evenhand.formats.annotations import exchange, records
from evenhand.formats.annotations.options import WRITABLE, Format
from evenhand.formats.documents import ReadOptions, read_documents
from evenhand.formats.docx import read_docx
from evenhand.formats.docx_comments import write_with_comments
from evenhand.formats.index_file import read_index, write_index
from evenhand.formats.indicator_tables import read_indicators
from evenhand.formats.judgements import read_judgements
from evenhand.formats.news_articles import Article
from evenhand.formats.progress import open_progress
from evenhand.formats.replies import read_approved
from evenhand.formats.saved_reports import read_texts_or_reports
from evenhand.formats.source import Source, open_source
from evenhand.formats.twin_tables import read_items, read_terms
from evenhand.inference.backbones import Backbone, PinnedFile
from evenhand.inference.packs import Pack
from evenhand.inference.store import ModelStore
from evenhand.labels.agreement import agree
from evenhand.labels.audit import audit
from evenhand.labels.consensus import consensus
from evenhand.render.comparison.text import comparison_text
from evenhand.render.data import json_line
from evenhand.settings.config import load_style
from evenhand.slant.index import IndicatorIndex
from evenhand.slant.indicator import CATEGORIES, Indicator
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.text.tokens import fold, tokenize
from evenhand.workbench.studies.spec import read_spec, template_text

PROSE = (
    "Dr. Obi said “it’s a 'so-called' plan” (p. 3.5)... See www.a.example/b.\r\n\r\n"
    "> A quoted line,\nwrapped here. Write to a@b.example!\n- An item\n"
)
MARKDOWN = (
    "---\ntitle: A\n---\n# Head\n\n> *One* **two** `code` ~~old~~ &quot;q&quot;\n\n"
    "- [ ] A [link](u 't') ![alt *a*](p) <b>c</b> [r][^1] \\*\n\n[r]: u\n[^1]: Note.\n\n"
    "a|b\n-|-\nc\\|d|e\n\n<div>\n<p>In <code>x</code></p>\n</div>\n\n```\ncode\n```\n"
)
PAGE = (
    '<html lang="en"><head><meta charset="cp1252"><title>A | B</title><meta property="og:url" '
    'content="http://a.example/b"><script type="application/ld+json">{"datePublished": '
    '"2024-01-02", "author": [{"name": "A"}]}</script></head><body><nav><a href="/">Home</a></nav>'
    "<article><h1>Rain</h1><p>It <q>fell</q><br>hard.</p><blockquote>Wet &amp; cold</blockquote>"
    "<pre>x</pre></article></body></html>"
)
RSS = (
    '<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>A</title><item>'
    "<title>Rain</title><link>http://a.example/1</link><pubDate>Tue, 02 Jan 2024 10:00:00 GMT"
    '</pubDate><description>&lt;p&gt;It fell.&#33;</description><source url="http://b.example">B'
    "</source><author>a@b.example (A)</author></item></channel></rss>"
)
ATOM = (
    '<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="2"/><entry><title>Rain'
    '</title><updated>2024-01-02T10:00:00Z</updated><content type="xhtml"><div><p>It fell.</p>'
    "</div></content><author><name>A</name></author></entry></feed>"
)
EXPORT = {
    "totalResults": 2,
    "articles": [
        {"source": {"name": "A"}, "title": "Rain - A", "url": "http://a.example/1?utm_x=1"}
        | {"publishedAt": "2024-01-02T10:00:00Z", "content": "<p>It fell. [+20 chars]"}
    ],
}
STYLE = (
    'version = 1\nsensitivity = "low"\nallow = ["a"]\nignore-types = ["hedge"]\n'
    'flag = ["b", {phrase = "c", replacement = ""}]\n'
    '[[stereotype]]\ngroup = "g"\nstatement = "s"\nconcept = "c"\ncues = ["x"]\n'
)
TABLE = 'id,title,text,day\r\n1,Rain,"It ""fell"",\nhard.",2024-01-02\r\n2,,Sun.,\r\n'
RECORD = {"id": 1, "text": "It fell.", "more": {"list": [1.5, None]}}
RATINGS = "item,annotator,label,pair,group\n" + "".join(
    f"{n}{group},{who},{1 + (n + len(who)) % 3},{n},{group}\n"
    for n in range(2)
    for group in "mw"
    for who in ("ana", "bo")
)
MARKS = "item,annotator,label,start,end,text\n1,ana,x,0,2,It fell.\n1,bo,x,0,7,It fell.\n"
MTURK = (
    "HITId,AssignmentId,WorkerId,AssignmentStatus,WorkTimeInSeconds,Input.text,Answer.score\n"
    "h,1,ana,Approved,3,It fell.,2\nh,2,bo,Submitted,4,It fell.,3\n"
)
WEIGHTS = b"weights"
TINY = Backbone("a/tiny", "1", (PinnedFile("w", 7, hashlib.sha256(WEIGHTS).hexdigest()),))


def _word_file():
    changed = "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:ins><w:r><w:rPr><w:b/></w:rPr>"
    changed += '<w:t>He said</w:t><w:tab/><w:footnoteReference w:id="1"/></w:r></w:ins></w:p>'
    boxed = (
        f"<w:p><w:r><w:t>so. </w:t><w:pict>{samples.word_paragraph('A box')}</w:pict></w:r></w:p>"
    )
    table = f"<w:tbl><w:tr><w:tc>{samples.word_paragraph('A cell')}</w:tc></w:tr></w:tbl>"
    note = f'<w:footnote w:id="1">{samples.word_paragraph("A note")}</w:footnote>'
    return samples.zipped(samples.word_parts(changed + boxed + table, footnotes=note))


def _parquet():
    pq.write_table(pa.Table.from_pylist([RECORD] * 2), saved := io.BytesIO(), compression="none")
    return saved.getvalue()


def _annotations(form):
    spans = (
        records.MarkedSpan(((0, 1), (9, 13)), "x", (("a", "b"),), "Why?"),
        records.MarkedSpan(((2, 8),), "y"),
    )
    answers, link = {"spans": spans, "score": 3}, records.Relation(*spans, "to")
    judged = (records.Judgement("ana", answers, False, 2, "2026-01-02", (link,)),)
    item = records.Item("a", "A regime fell.", {"k": "v"}, "1", "g", judged)
    kinds = {"spans": records.Kind.SPANS, "score": records.Kind.RATING}
    dataset = records.Dataset(tuple(records.Question(*one) for one in kinds.items()), (item,))
    files, _ = exchange.render(dataset, form)
    return samples.zipped(files) if form is Format.BRAT else next(iter(files.values()))


def _saved(write):
    """The bytes of a file that the product writes only to a path."""

    def sample(path):
        write(path)
        return path.read_bytes()

    return sample


def _index(path):
    indicator = Indicator("Quotes one side", CATEGORIES[0], "left", 1.0, None)
    write_index(IndicatorIndex((indicator,), np.eye(1, 4, dtype="f4"), "a model"), path)


def _documents(path, draw):
    entries = list(read_documents([str(path)], ReadOptions(lines=draw.random() < 0.2)))
    documents = [entry for entry in entries if isinstance(entry, Document)]
    for document in documents:
        json_line([document.id, document.metadata]).encode()
        assert len(document.prose or document.text) == len(document.text)
        passage, covered = Passage(document), 0
        for sentence in passage.sentences:
            assert covered <= sentence.start < sentence.end <= len(document.text)
            assert not any(map(str.isalnum, passage.prose[covered : sentence.start]))
            covered = sentence.end
            document.locate(sentence.start)
            for token in tokenize(passage.prose, sentence.start, sentence.end):
                fold(token.text), passage.is_quoted(token)
                assert not token.text.isalnum() or passage.span(token.start, token.end) == token
    if len(documents) < len(entries):
        raise InputError("Something was rejected.")


def _comments(path, draw):
    with open_source(str(path)) as source:
        text = read_docx(source).text
    tokens = tokenize(text)
    notes = [(token, ["Why?"]) for token in draw.sample(tokens, min(4, len(tokens)))]
    with open_source(str(path)) as source:
        write_with_comments(source, text, notes, written := io.BytesIO())
    again = Source(io.BytesIO(written.getvalue()), "again", None)
    try:
        assert read_docx(again).text == text
    except EvenhandError as error:
        raise AssertionError("What was written cannot be read.") from error


def _convert(path, draw):
    files, _ = exchange.render(exchange.read(str(path)).dataset, draw.choice(WRITABLE))
    "".join(files.values()).encode()


def _statistics(path, draw):
    work = draw.choice([agree, consensus, *([audit] if "ratings" in path.name else [])])
    json.dumps(work(read_judgements(str(path))).to_dict(), allow_nan=False)


def _report(number):
    made = report("{Obi-} made an *awful>Obi* plan.", f"{{Lind}} left {number}.", id=str(number))
    made["stereotypes"] = [{"start": 0, "end": 8, "statement": "s", "mention": made["subjects"][0]}]
    made["injustices"] = [{"start": 12, "end": 17, "kind": "character", "subject": "Obi"}]
    made["slant"] = {"label": "left", "evidence": [{"start": 0, "end": 8}]}
    made["models"] = {"encoder": {"version": 1}, "settings": {"analyses": ["wording"]}}
    return made | {"metadata": {"desk": "ab"[number % 2], "date": "2024-01-02"}}


def _compare(path, draw):
    entries = read_texts_or_reports([str(path)], ReadOptions())
    reports = [entry for entry in entries if isinstance(entry, SavedReport)]
    asked = draw.choice([{"by": "desk"}, {"subjects": ADA_AND_BO}])
    others = [saved_report(_report(number)) for number in (1, 2)]
    result = compare([*reports, *others], Asked(reread=False, **asked), None)
    "".join(comparison_text(result)), json_line(result.to_dict())


def _flip(path, _):
    items = [one for one in read_items(str(path), "sex", ReadOptions()) if isinstance(one, Item)]
    for result in Flipper(items, shipped_vocabulary(), from_="", to="") if items else ():
        json_line(result.to_dict())


def _unpack(path, _):
    ModelStore(cache=path.with_name("cache")).unpack(Pack(path, [TINY]))
    assert (path.with_name("cache") / "downloads/tiny/w").read_bytes() == WEIGHTS


def _collection(path, _=None):
    with open_progress(path.with_suffix(""), "key", resume=True) as progress:
        progress.is_worth_keeping = True
        with (store := Store(progress.database)).database:
            store.add_step(Step("address", "http://a.example"))
            store.add_article(Article(title="Rain", text="It fell."), "rain", known_as=None)
            store.add_message("note", "Hello."), store.count("outside")
        list(store.waiting()), list(store.named_addresses()), store.messages()
        json_line(list(store.rows(store.counts())))


def _journal(path, _=None):
    from evenhand.checker.report import Report

    parts = dict.fromkeys(("source", "findings", "subjects", "stereotypes", "injustices", "slant"))
    made = Report(
        schema=1, id="a", text="A.", metadata={}, warnings=(), models={}, sentences=(), **parts
    )
    with (
        patch("evenhand.corpus.journal.SAVE_SECONDS", 0),
        open_progress(path.with_suffix(""), "key", resume=True) as progress,
    ):
        journal = Journal(progress, lambda note: None)
        reports = journal.reports([Document("A.")], lambda rest: (made for _ in rest))
        with closing(reports):
            assert list(reports) == [made]


def _reading(read):
    return lambda path, _: read(path)


_PACK = {
    "evenhand-pack.json": json.dumps({"version": 1, "revisions": {"a/tiny": "1"}}),
    "tiny/w": WEIGHTS,
}
_ROWS = '<row r="2"><c r="A2" t="s"><v>1</v></c><c r="B2"><v>7</v></c></row>'
# By the file's name: its content, or a function of its path that gives it, and its reader.
TARGETS = {
    "prose.txt": (PROSE, _documents),
    "page.md": (MARKDOWN, _documents),
    "page.html": (PAGE, _documents),
    "word.docx": (_word_file(), _documents),
    "comments.docx": (_word_file(), _comments),
    "pages.pdf": (samples.pdf(b"BT /F 9 Tf 72 400 Td 9 TL (It rain-) ' (ed.) ' ET"), _documents),
    "table.csv": (TABLE, _documents),
    "table.csv.gz": (gzip.compress(TABLE.encode(), mtime=0), _documents),
    "table.json": (json.dumps({"data": [RECORD, RECORD]}), _documents),
    "table.jsonl": (f"{json.dumps(RECORD)}\n" * 2, _documents),
    "table.xlsx": (samples.zipped(samples.sheet_parts(_ROWS, ("text", "It fell."))), _documents),
    "table.ods": (samples.zipped(samples.ods_parts("It fell.", rows=2)), _documents),
    "table.parquet": (_parquet(), _documents),
    "label-studio.json": (_annotations(Format.LABEL_STUDIO), _convert),
    "doccano.jsonl": (_annotations(Format.DOCCANO), _convert),
    "prodigy.jsonl": (_annotations(Format.PRODIGY), _convert),
    "brat.zip": (_annotations(Format.BRAT), _convert),
    "items.conll": (_annotations(Format.CONLL), _convert),
    "annotations.csv": (_annotations(Format.CSV), _convert),
    "mturk.csv": (MTURK, _convert),
    "ratings.csv": (RATINGS, _statistics),
    "marks.csv": (MARKS, _statistics),
    "feed.rss": (RSS, _reading(news)),
    "feed.atom": (ATOM, _reading(news)),
    "newsapi.json": (json.dumps(EXPORT), _reading(news)),
    "news.html": (PAGE, _reading(news)),
    "reports.jsonl": (json.dumps(_report(0)), _compare),
    "flip.csv": ("id,sex,age\n1,male,30\n2,female,41\n", _flip),
    "terms.csv": (
        "attribute,group,singular,plural\nclub,Reds,Red,Reds\nclub,Blues,Blue,Blues\n",
        _reading(lambda path: read_terms(str(path))),
    ),
    "approved.csv": (
        "claim,reply,fact,source\nThey cheat,No.,,\nAll is allowed,,Not so.,Rules\n",
        _reading(lambda path: read_approved(str(path))),
    ),
    "indicators.tsv": (
        f"1\tQuotes one side\t{CATEGORIES[0]}\tleft\t7\n",
        _reading(lambda path: list(read_indicators([str(path)], ReadOptions()))),
    ),
    "own.index": (_saved(_index), _reading(partial(read_index, any_model=True))),
    "evenhand.toml": (STYLE, _reading(load_style)),
    "study.toml": (template_text("argument"), _reading(read_spec)),
    "pack.zip": (samples.zipped(_PACK, zipfile.ZIP_STORED), _unpack),
    "collect.progress": (_saved(_collection), _collection),
    "check.progress": (_saved(_journal), _journal),
}


@cache
def _sound(path):
    sample, read = TARGETS[path.name]
    sample = sample(path) if callable(sample) else sample
    path.write_bytes(sample.encode() if isinstance(sample, str) else sample)
    content = path.read_bytes()
    read(path, random.Random(0))
    return content


def is_refused(name, seed, folder):
    """Reads one mutation, which stays in the folder. Anything but an EvenhandError is raised."""
    path, draw = Path(folder, name), random.Random(f"{name} {seed}")
    # The other process would only repeat what the libraries do here.
    with patch("evenhand.formats.trial.subprocess.run") as trial:
        trial.return_value.returncode = 0
        path.write_bytes(mutated(_sound(path), draw))
        try:
            TARGETS[name][1](path, draw)
        except EvenhandError:
            return True
    return False
