import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.errors import InputError
from evenhand.text.offsets import Utf16Offsets


def test_a_word_after_two_emoji_is_stored_in_code_points():
    offsets = Utf16Offsets("😡😡 They are parasites")
    assert (offsets.from_utf16(14), offsets.from_utf16(23)) == (12, 21)


@given(st.text("a\r\né😡\u200d𐐀"))
def test_offsets_agree_with_the_codec_both_ways(text):
    offsets = Utf16Offsets(text)
    for point in range(len(text) + 1):
        units = len(text[:point].encode("utf-16-le")) // 2
        assert (offsets.to_utf16(point), offsets.from_utf16(units)) == (units, point)


@pytest.mark.parametrize(("offset", "cause"), [(2, "middle"), (-1, "outside"), (5, "outside")])
def test_an_offset_that_names_no_place_is_refused(offset, cause):
    with pytest.raises(InputError, match=cause):
        Utf16Offsets("a😡b").from_utf16(offset)
