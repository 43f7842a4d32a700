"""Builds files of the binary formats from their parts, including files that no program writes."""

import io
import zipfile
import zlib

SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
WORD = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"'
_SHEET = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return saved.getvalue()


def _links(**targets):
    links = (
        f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    space = f"{SCHEMAS}/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{"".join(links)}</Relationships>'


def word_paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def word_parts(body, **notes):
    return {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": _links(officeDocument="word/document.xml"),
        "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": _links(**{kind: f"{kind}.xml" for kind in notes}),
        **{f"word/{kind}.xml": f"<w:{kind} {WORD}>{xml}</w:{kind}>" for kind, xml in notes.items()},
    }


def sheet_parts(rows, shared=("text",), sheet="sheet.xml"):
    """Cell A1 holds the first shared string, and `rows` is the XML of the other rows."""
    strings = "".join(f"<si><t>{text}</t></si>" for text in shared)
    return {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": _links(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook {_SHEET} xmlns:r="{_RELATIONS}"><sheets>'
        '<sheet name="A" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _links(
            worksheet=f"worksheets/{sheet}", sharedStrings="sharedStrings.xml"
        ),
        "xl/sharedStrings.xml": f"<sst {_SHEET}>{strings}</sst>",
        f"xl/worksheets/{sheet}": f'<worksheet {_SHEET}><sheetData><row r="1">'
        f'<c r="A1" t="s"><v>0</v></c></row>{rows}</sheetData></worksheet>',
    }


def ods_parts(text, *, rows=1, columns=1):
    """A header, and below it one text that is repeated in both directions."""

    def row(text, rows, columns):
        return (
            f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
            f'office:value-type="string" table:number-columns-repeated="{columns}">'
            f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
        )

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="A">{row("text", 1, 1)}{row(text, rows, columns)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }


def pdf(content=b"BT /F 9 Tf 72 400 Td (It rained.) Tj ET", *, pages=1, packings=0):
    """Every page draws the same content, which is compressed `packings` times over."""
    for _ in range(packings):
        content = zlib.compress(content)
    kids = b" ".join(b"%d 0 R" % (4 + number) for number in range(pages))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 612 792]/Resources<</Font<</F"
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>" % (pages, kids),
        b"<</Length %d/Filter[%s]>>stream\n%s\nendstream"
        % (len(content), b"/FlateDecode" * packings, content),
        *[b"<</Type/Page/Parent 2 0 R/Contents 3 0 R>>"] * pages,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"
