import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from evenhand.errors import InputError
from evenhand.formats.docx import read_docx
from evenhand.formats.docx_comments import write_with_comments
from evenhand.formats.source import Source
from evenhand.text.span import span_of

W = nsdecls("w")


def text_of(data):
    return read_docx(Source(io.BytesIO(data), "a.docx", None)).text


def package(body, footnotes=""):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr(
            "word/document.xml", f"<w:document {W}><w:body>{body}</w:body></w:document>"
        )
        link = '<Relationship Id="rId1" Type="/footnotes" Target="footnotes.xml"/>'
        archive.writestr("word/_rels/document.xml.rels", f"<Relationships>{link}</Relationships>")
        archive.writestr("word/footnotes.xml", f"<w:footnotes {W}>{footnotes}</w:footnotes>")
    return saved.getvalue()


def commented(data, *places):
    text = text_of(data)
    ranges = [(text.index(p), text.index(p) + len(p)) if isinstance(p, str) else p for p in places]
    comments = [(span_of(text, *pair), ["Why <this>?\x01"]) for pair in ranges]
    write_with_comments(
        Source(io.BytesIO(data), "a.docx", None), text, comments, out := io.BytesIO()
    )
    return out.getvalue()


def part(data, name="word/document.xml"):
    return zipfile.ZipFile(io.BytesIO(data)).read(name)


def walk(data):
    """Each character with its run's look, and the text in each comment's range."""
    looks, ranges, opened = [], {}, set()
    for element in etree.fromstring(part(data)).iter():
        number = element.get(qn("w:id"))
        if element.tag == qn("w:commentRangeStart"):
            opened.add(number)
            ranges[int(number)] = ""
        elif element.tag == qn("w:commentRangeEnd"):
            opened.remove(number)
        elif element.tag in (qn("w:t"), qn("w:tab")):
            text = "\t" if element.tag == qn("w:tab") else element.text or ""
            look = [one.tag for one in element.getparent().iterfind(f"{qn('w:rPr')}/*")]
            looks += [(character, look) for character in text]
            for number in opened:
                ranges[int(number)] += text
    assert not opened
    return looks, [ranges[number] for number in sorted(ranges)]


def run(text, look=""):
    inner = text.replace("\t", '</w:t><w:tab/><w:t xml:space="preserve">')
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{inner}</w:t></w:r>'


RUNS = st.lists(st.builds(run, st.text("ab \t😡", max_size=6), st.sampled_from(["", "<w:b/>"])))


@given(st.lists(RUNS, max_size=3), st.data())
def test_any_spans_are_covered_exactly_and_no_character_or_look_changes(paragraphs, data):
    original = package("".join(f"<w:p>{''.join(runs)}</w:p>" for runs in [*paragraphs, [run("z")]]))
    text = text_of(original)
    places = st.sampled_from([at for at, character in enumerate(text) if not character.isspace()])
    pairs = data.draw(st.lists(st.tuples(places, places), min_size=1, max_size=4))
    spans = [(min(pair), max(pair) + 1) for pair in pairs]
    result = commented(original, *spans)
    looks, ranges = walk(result)
    assert text_of(result) == text and looks == walk(original)[0]
    for covered, (start, end) in zip(ranges, spans, strict=True):
        if "\n" in text[start:end]:
            assert "".join(covered.split()) == "".join(text[start:end].split())
        else:
            assert covered == text[start:end]


@pytest.mark.parametrize("has_comment", [False, True])
def test_other_parts_and_earlier_comments_stay(has_comment):
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Draft"
    paragraph = file.add_paragraph("Critics ")
    paragraph._p.append(
        parse_xml(f'<w:ins {W} w:id="5" w:author="Ed">{run("slammed it.")}</w:ins>')
    )
    if has_comment:
        file.add_comment(paragraph.runs[0], "Who?", author="Ed")
    file.save(saved := io.BytesIO())
    result = commented(saved.getvalue(), "slammed")

    comments = [(c.author, c.text) for c in docx.Document(io.BytesIO(result)).comments]
    assert comments == [("Ed", "Who?")] * has_comment + [("Evenhand", "Why <this>?\ufffd")]
    assert walk(result)[1][-1] == "slammed"
    names = zipfile.ZipFile(saved).namelist()
    changed = {name for name in names if part(result, name) != part(saved.getvalue(), name)}
    listings = {"[Content_Types].xml", "word/_rels/document.xml.rels"}
    assert changed == {"word/document.xml", *({"word/comments.xml"} if has_comment else listings)}


def test_words_in_a_text_box_or_a_footnote_are_quoted_at_their_anchor():
    content = f"<w:txbxContent><w:p>{run('A boxed regime')}</w:p></w:txbxContent>"
    box = f"<w:r><w:pict>{content}</w:pict></w:r>"
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    note = f'<w:footnote w:id="2"><w:p>{run("A noted stunt")}</w:p></w:footnote>'
    original = package(f"<w:p>{run('Body')}{box}{mark}</w:p>", note)
    result = commented(original, "regime", "stunt")
    starts = list(etree.fromstring(part(result)).iter(qn("w:commentRangeStart")))
    assert [start.getnext()[0].tag for start in starts] == [qn("w:pict"), qn("w:footnoteReference")]
    assert "On “stunt”:" in part(result, "word/comments.xml").decode()
    assert text_of(result) == text_of(original)


def test_a_file_that_changed_meanwhile_is_refused():
    source = Source(io.BytesIO(package(f"<w:p>{run('New')}</w:p>")), "a.docx", None)
    with pytest.raises(InputError, match="changed while"):
        write_with_comments(source, "Old", [], io.BytesIO())
