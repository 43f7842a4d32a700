import io
import zipfile

import docx
import pytest

from evenhand.formats import limits
from evenhand.formats.detection import OLE_MAGIC

SCHEMAS = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:mc="{SCHEMAS}/markup-compatibility/2006"'
)


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(*parts):
    return f"<w:p>{''.join(parts)}</w:p>"


def word_file(body, *, prolog="", **notes):
    links = "".join(
        f'<Relationship Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" '
        f'Target="{kind}.xml"/>'
        for kind in notes
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml",
            f"{prolog}<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        )
        archive.writestr("word/_rels/document.xml.rels", f"<Relationships>{links}</Relationships>")
        for kind, content in notes.items():
            archive.writestr(f"word/{kind}.xml", f"<w:{kind} {NAMESPACES}>{content}</w:{kind}>")
    return saved.getvalue()


def test_paragraphs_and_tables_are_read_in_order(read):
    file = docx.Document()
    file.add_heading("Rain")
    file.add_paragraph("")
    file.add_paragraph("It\tfell.").paragraph_format.tab_stops.add_tab_stop(100_000)
    file.add_table(1, 2).cell(0, 1).text = "A cell"
    file.add_paragraph("The end.")
    file.save("a.docx")
    document = read("a.docx").document
    assert document.text == "Rain\n\nIt\tfell.\n\nA cell\n\nThe end."
    assert document.locate(document.text.index("cell")).paragraph == 3


def test_tracked_changes_are_accepted(read):
    body = paragraph(
        "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>",
        run("He "),
        "<w:del><w:r><w:delText>said</w:delText><w:tab/></w:r></w:del>",
        f"<w:ins>{run('claimed')}</w:ins><w:moveFrom>{run('moved')}</w:moveFrom>",
    ) + paragraph(f"<w:moveTo>{run(' so')}</w:moveTo><w:r><w:instrText>PAGE</w:instrText></w:r>")
    assert read("a.docx", word_file(body)).document.text == "He claimed so"


def test_a_text_box_is_read_once_and_notes_come_last(read):
    box = f"<w:txbxContent>{paragraph(run('Boxed'))}</w:txbxContent>"
    drawing = (
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>"
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>"
    )
    content = word_file(
        paragraph(run("One "), drawing, run("sentence.")),
        footnotes=f"<w:footnote>{paragraph(run('Foot'))}</w:footnote>",
        endnotes=f"<w:endnote>{paragraph(run('End'))}</w:endnote>",
    )
    assert read("a.docx", content).document.text == "One sentence.\n\nBoxed\n\nFoot\n\nEnd"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (word_file(paragraph()), "no text"),
        (word_file(paragraph(run("A")))[:-30], "damaged"),
        (word_file("<w:p>"), "damaged"),
        (word_file(paragraph(run("&a;")), prolog='<!DOCTYPE d [<!ENTITY a "b">]>'), "damaged"),
        (word_file("<w:sdt>" * 300), "nested"),
        (word_file(paragraph(run("a" * 5_000_001))), "5,000,000"),
        (OLE_MAGIC + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (OLE_MAGIC + "WordDocument".encode("utf-16-le"), "before 2007"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_word_file_is_named_with_its_cause(read, content, cause):
    assert cause in read("a.docx", content).error


def test_an_archive_that_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000_000)
    assert "unpacks" in read("a.docx", word_file(paragraph() * 100_000)).error
