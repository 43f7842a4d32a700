import pytest
from fpdf import FPDF

from evenhand.formats.pdf_layout import Line, join_pages

LONG = " ".join(
    f"The council met on day {day} to discuss the harbour and the Northern Bridge."
    for day in range(1, 6)
)


def new_pdf():
    pdf = FPDF()
    pdf.set_font("helvetica", size=11)
    pdf.add_page()
    return pdf


def write_lines(pdf, *lines, height=5):
    for line in lines:
        pdf.multi_cell(0, height, line, new_x="LMARGIN", new_y="NEXT")
    return pdf


@pytest.mark.parametrize(("height", "gap"), [(5, 0), (5, 4), (10, 0), (10, 6)])
def test_wrapped_lines_are_joined_and_paragraphs_kept_apart(read, height, gap):
    pdf, paragraphs = new_pdf(), ["Council meets", LONG, "It rained.", LONG]
    for paragraph in paragraphs:
        write_lines(pdf, paragraph, height=height).ln(gap)
    assert read("a.pdf", pdf.output()).document.text == "\n\n".join(paragraphs)


@pytest.mark.parametrize(
    ("first", "second", "word"),
    [
        ("govern", "ment", "government"),
        ("disgrace", "ful", "disgraceful"),
        ("so", "called", "so-called"),
        ("far", "right", "far-right"),
        ("anti", "tax", "anti-tax"),
        ("un", "American", "un-American"),
    ],
)
def test_a_hyphen_at_a_line_end_is_kept_only_in_a_compound(read, first, second, word):
    pdf = write_lines(new_pdf(), f"They spoke of the {first}-", f"{second} plan.")
    assert read("a.pdf", pdf.output()).document.text == f"They spoke of the {word} plan."


def test_a_sentence_runs_over_pages_past_heads_and_numbers(read):
    pdf = new_pdf()
    for number, words in enumerate(["The first part", "and the second", "and the third."], 1):
        if number > 1:
            pdf.add_page()
        pdf.text(10, 10, "The Post")
        pdf.text(10, 100, words)
        pdf.text(100, 290, f"Page {number}")
    document = read("a.pdf", pdf.output()).document
    assert document.text == "The first part and the second and the third."
    assert document.locate(document.text.index("second")).page == 2


def test_a_word_broken_over_a_page_is_joined():
    pages = [[Line(text, 0, 100, 50, 10, in_margin=False)] for text in ("The re-", "gime fell.")]
    assert join_pages(pages) == ("The regime fell.", (0, 6), [])


def test_ligatures_become_letters(read):
    pdf = write_lines(new_pdf(), "The of\x01cial \x02ed.")
    pdf.set_compression(False)
    encoding = b"<</BaseEncoding /WinAnsiEncoding /Differences [1 /fi /fl]>>"
    content = bytes(pdf.output()).replace(b"/WinAnsiEncoding", encoding)
    assert read("a.pdf", content).document.text == "The official fled."


def test_a_textless_page_is_a_warning_and_keeps_its_number(read):
    pdf = write_lines(new_pdf(), "One.")
    pdf.add_page()
    pdf.add_page()
    document = read("a.pdf", write_lines(pdf, "Three.").output()).document
    assert "page 2" in document.warnings[0]
    assert document.locate(document.text.index("Three")).page == 3


def test_a_scanned_file_is_an_error(read):
    pdf = new_pdf()
    pdf.rect(10, 10, 100, 100, style="F")
    assert "scanned" in read("a.pdf", pdf.output()).error


def test_only_a_user_password_locks_a_file(read):
    owned, locked = write_lines(new_pdf(), "Rain."), write_lines(new_pdf(), "Rain.")
    owned.set_encryption(owner_password="owner")
    locked.set_encryption(owner_password="owner", user_password="user")
    assert read("a.pdf", owned.output()).document.text == "Rain."
    assert "encrypted" in read("a.pdf", locked.output()).error
    assert "damaged" in read("a.pdf", write_lines(new_pdf(), "Rain.").output()[:200]).error
