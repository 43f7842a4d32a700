import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.formats.markdown import with_prose
from evenhand.text.document import BLOCK_END, Document


def blocks(text):
    prose = with_prose(Document(text)).prose
    assert len(prose) == len(text)
    return [" ".join(block.split()) for block in prose.split(BLOCK_END) if block.strip()]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Title #\nOne\ntwo\n\nUnder\n===\n", ["Title", "One two", "Under"]),
        ("- one\n- [x] two\n\n  1. three\n", ["one", "two", "three"]),
        ("a\n\n```py\ncode\n```\n\n    code\n\nb `code` ``c`d``\n", ["a", "b"]),
        ("- a\n\n  ~~~\n  code\n  ~~~\n- b\n", ["a", "b"]),
        ('[a *b*](x_(y) "t") ![c `d`](data:e) [![f](g)](h)\n', ["a b c f"]),
        ("[a][r] [r] [sic]\n\n[r]: http://x.example 'title'\n", ["a r [sic]"]),
        ("a <http://x.example> https://x.example/regime.\n", ["a ."]),
        ("---\ntitle: x\n\ntags: y\n---\na\n", ["a"]),
        ("+++\ntitle = 'x'\n+++\na\n", ["a"]),
        ("---\nThis is a rule above prose.\n\n---\n", ["This is a rule above prose."]),
        ("a <b class='x'>b</b> <!-- c\nd --> <code>e</code>\n", ["a b"]),
        ("<div>\n<p>a</p><p>b</p><script>c</script>\n</div>\n\n<!--\nd\n\ne\n-->\n", ["a", "b"]),
        ("***a*** _b_ ~~c~~ snake_case 2 * 3 \\*\n", ["a b c snake_case 2 * 3 *"]),
        ("| a | b \\| c |\n|---|---|\n| a | `x` |\n", ["a", "b c", "a"]),
        ("&ldquo;a&rdquo; &amp; b&nbsp;c\n", ["“a” & b c"]),
        ("a[^1]\n\n[^1]: Shameful.\n[^b]: Two words\n", ["a", "Shameful.", "Two words"]),
        ("> a\n> > b\n\nc\n", ["> a", "> b", "c"]),
        ("> a\n> b\n", ["> a > b"]),
    ],
)
def test_only_prose_is_left(text, expected, line_end):
    assert blocks(text.replace("\n", line_end)) == expected


def test_the_text_is_the_unchanged_file_and_offsets_agree(read):
    text = "# Rain\r\n\r\n😡 `slammed` [x](slammed) **slammed**"
    document = read("a.md", f"\ufeff{text}").document
    assert document.text == text
    assert document.prose.index("slammed") == text.rindex("slammed")


def test_a_file_of_code_alone_gets_a_warning(read):
    assert "no prose" in read("a.md", "    All of it is indented.").document.warnings[0]


def test_text_nested_too_deep_is_refused_not_dropped(read):
    assert "nested" in read("a.md", ">" * 200 + " word").error


MARKUP = [*"*_`[]()<>!#|-\\&;~:= \t\n\r\0", "\n\n", "```", "---", "[^1]:", "<b>", "1. ", "word"]


@given(st.lists(st.sampled_from(MARKUP), max_size=60).map("".join))
def test_prose_never_moves_a_character(text):
    prose = with_prose(Document(text)).prose
    assert all(kept in (given, " ", BLOCK_END) for kept, given in zip(prose, text, strict=True))


@given(st.lists(st.sampled_from([*"*_#|-~ \n>", "\n\n", "1. ", "word"])).map(" ".join))
def test_no_word_is_lost_outside_code_and_links(text):
    lines = [" ".join(line.split()) for line in text.replace("|", "").split("\n")]
    text = "\n".join(lines)
    assert with_prose(Document(text)).prose.count("word") == text.count("word")
