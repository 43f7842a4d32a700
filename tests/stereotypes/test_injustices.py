import pytest

import evenhand


@pytest.mark.parametrize(
    ("text", "kind", "words", "subject"),
    [
        ("Nadia Rahim claims that she was bullied.", "testimonial", "claims", "Nadia Rahim"),
        ("Tom Varga is a pathetic coward.", "character", "pathetic coward", "Tom Varga"),
        ("Migrants swarmed into the town.", "framing", "swarmed", "Migrants"),
    ],
)
def test_each_kind_has_its_span_subject_and_evidence(text, kind, words, subject):
    (found,) = evenhand.check(text).injustices
    assert (found.kind, found.subject) == (kind, subject)
    assert words in found.text and words in found.reason and subject in found.reason


def test_scare_quotes_are_the_writers_own_doing():
    (found,) = evenhand.check("The actress left because of “exhaustion”, apparently.").injustices[
        :1
    ]
    assert (found.kind, found.text) == ("testimonial", "exhaustion")
    assert "quotation marks" in found.reason


@pytest.mark.parametrize(
    "text",
    [
        "The defendant claimed that he was at home, the court heard.",
        "She admitted two counts of fraud.",
        "“He is a pathetic coward,” the witness said.",
        "The brilliant young pianist won the prize.",
        "She said that she was bullied.",
    ],
)
def test_court_language_quotations_praise_and_plain_reports_do_none(text):
    assert evenhand.check(text).injustices == ()


def test_a_stereotype_beside_an_attack_is_cited_as_evidence():
    report = evenhand.check("Like most women, the shrill minister is too hysterical to lead.")
    attack = next(found for found in report.injustices if found.kind == "character")
    assert report.stereotypes[0].statement in attack.reason


def test_injustices_are_found_without_the_wording_analysis():
    report = evenhand.check("Tom Varga is a pathetic coward.", only=["stereotypes"])
    assert report.findings is None and len(report.injustices) == 1
