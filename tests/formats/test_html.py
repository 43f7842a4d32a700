import pytest

STORY = [
    f"The council met for the {number} time this year to discuss the harbour, the new bridge and "
    "the cost of both, and it heard from residents who live along the road."
    for number in ("first", "second", "third", "fourth", "fifth")
] + ["Shameful.", "Shameful."]
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in STORY)
AROUND = """<html><head><title>Rain | The Post</title><style>p {{}}</style></head><body>
<header><h1>The Post</h1><nav><a href="/">Home</a></nav></header>
<div class="cookie-banner">We use cookies.</div><script>var regime</script><!-- note -->
{}<aside>Most read</aside>
<section id="comments"><article><p>{}</p></article></section>
<footer>All rights reserved.</footer></body></html>"""


@pytest.mark.parametrize(
    "article",
    [
        "<article><header><h1>Rain</h1></header>{}</article><article><p>Teaser</p></article>",
        "<main><h1>Rain</h1>{}<ul><li><a href=a>One</a><li><a href=b>Two</a></ul></main>Weather",
        "<div class='has-sidebar'><h1>Rain</h1><div>{}</div></div><div>Weather</div>",
        "<article><h2>Rain</h2>{}</article>",
        "<h1>Rain</h1><form><div itemprop='articleBody'>{}</div></form>",
    ],
)
def test_only_the_article_is_read_with_its_headline_and_every_paragraph(read, article):
    page = AROUND.format(article.format(BODY), "What a disgrace this all is. " * 100)
    assert read("a.html", page).document.text == "\n\n".join(["Rain", *STORY])


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("Just words", "Just words"),
        ("<p>He <b>slam</b>med\n it &amp; left.<p>Then", "He slammed it & left.\n\nThen"),
        ("One<br>line<br> <br>Two", "One line\n\nTwo"),
        ("<title>Rain | The Post</title><nav>Home</nav><p>It fell.", "Rain\n\nIt fell."),
        ("<blockquote><p>A.<p>B.</blockquote><p><q>C</q>", "> A.\n\n> B.\n\n“C”"),
        ("<table><tr><td>A<td>B</table><ul><li>C<li>D</ul>", "A\n\nB\n\nC\n\nD"),
        ("<p>Shown text<p hidden>B<p style='display: none'>C<pre>d</pre>", "Shown text"),
        (
            "<div><p>See:<p><a href=a>The first story</a> <a href=b>and more</a></div>",
            "See:\n\nThe first story and more",
        ),
        ("<html><body><p>A</p></body></html><p>B</p>", "A\n\nB"),
        ("<?xml version='1.0' encoding='utf-8'?><html><p>Café</p></html>", "Café"),
        ("<meta charset=iso-8859-1><p>“Café”".encode("cp1252"), "“Café”"),
        ("<meta charset=iso-8859-1><p>“Café”", "“Café”"),
        ("<meta charset=windows-1251><p>Совет".encode("cp1251"), "Совет"),
    ],
)
def test_short_pages_and_fragments(read, page, text):
    assert read("a.html", page).document.text == text


def test_a_finding_is_located_by_paragraph(read):
    document = read("a.html", "<h1>Rain</h1><p>It fell.</p>").document
    assert document.locate(document.text.index("fell")).paragraph == 2


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<title>App</title><div id=app></div><script>draw()</script>", "no article text"),
        ("<!-- never closed", "no article text"),
        ("<div>" * 5000 + "Deep", "nested"),
    ],
    ids=["scripted", "comment", "deep"],
)
def test_a_bad_page_is_named_with_its_cause(read, page, cause):
    assert cause in read("a.html", page).error
