import pytest

import evenhand


@pytest.fixture
def findings(tmp_path):
    def findings(style, text):
        (tmp_path / "style.toml").write_text(style, encoding="utf-8")
        return evenhand.check(text, config=tmp_path / "style.toml").findings

    return findings


def test_an_allowed_phrase_is_passed_over_in_any_inflection(findings):
    text = "Critics SLAMMED the disastrous plan."
    assert [f.text for f in findings("", text)] == ["SLAMMED", "disastrous"]
    assert [f.text for f in findings('allow = ["slam"]', text)] == ["disastrous"]


def test_a_flagged_phrase_gets_the_house_reason_and_an_inflected_replacement(findings):
    style = '[[flag]]\nphrase = "road user"\nreplacement = "driver"\nreason = "Say who."'
    (finding,) = findings(style, "Road users waited for an hour.")
    assert (finding.text, finding.reason) == ("Road users", "Say who.")
    assert finding.suggestions == ("Drivers",)


def test_a_flagged_phrase_is_a_whole_word_and_is_not_rewritten_in_a_quotation(findings):
    style = '[[flag]]\nphrase = "car"\nreplacement = "vehicle"'
    (finding,) = findings(style, "“My car was there,” the carpenter said.")
    assert (finding.quoted, finding.suggestions) == (True, ())


def test_a_longer_allowed_phrase_outranks_a_flagged_word(findings):
    style = 'allow = ["pension scheme"]\nflag = ["scheme"]'
    (finding,) = findings(style, "The pension scheme funds a housing scheme.")
    assert finding.start == 35


def test_an_ignored_type_is_left_out(findings):
    text = "Critics slammed the disastrous plan."
    assert [f.text for f in findings('ignore-types = ["report-verb"]', text)] == ["disastrous"]


def test_a_suggestion_is_never_a_phrase_that_the_house_flags(findings):
    (finding,) = findings('flag = ["criticize"]', "Voters slammed the plan.")
    assert "criticized" not in finding.suggestions
