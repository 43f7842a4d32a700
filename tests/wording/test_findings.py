import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evenhand
from evenhand.wording.lexicon import LISTS


def check(text, **options):
    return evenhand.check(text, only=["wording"], **options)


def found(text, **options):
    return [finding.text for finding in check(text, **options).findings]


@pytest.mark.parametrize(
    "text",
    [
        "The Chinese and Israeli ministers discussed the attack and the fire.",
        "Three people were killed when a lorry slammed into a bus on Monday.",
        "Mr Savage met the bishop of Kent at the cathedral.",
    ],
)
def test_a_name_title_nationality_or_plain_event_is_not_loaded(text):
    assert found(text) == []


def test_a_loaded_word_inside_a_capitalised_name_is_not_flagged():
    assert found("They watched the Disastrous Decisions show on Monday.") == []
    assert found("They watched the disastrous decisions on Monday.") == ["disastrous"]


def test_a_particle_is_never_a_finding_alone():
    assert "off" not in found("He has brushed it off by blaming others.", sensitivity="high")


def test_a_quoted_word_is_marked_and_never_rewritten():
    (finding,) = check("“The chairman is crazy,” the witness said.").findings
    assert (finding.text, finding.quoted) == ("crazy", True)
    assert finding.suggestions == finding.edits == ()


def test_an_apostrophe_opens_no_quotation():
    finding = check("In the '90s the disgraced chairman was called 'Boss'.").findings[0]
    assert (finding.text, finding.quoted) == ("disgraced", False)


@pytest.mark.parametrize(
    "lead", ["The council met on Monday. " * 400, "the council met on monday and " * 334]
)
def test_the_last_words_of_a_long_text_are_checked(lead):
    text = lead + "the mayor slammed the report"
    finding = check(text).findings[-1]
    assert (finding.start, finding.text) == (text.index("slammed"), "slammed")


@pytest.mark.parametrize("text", ["Kate Debunks a Rumor", "She carried a homegrown bouquet"])
def test_the_top_word_is_a_whole_word(text):
    assert check(text).sentences[0].top_word.text in text.split()


def test_title_case_and_capitals_behave_like_sentence_case():
    text = "Mayor slams rivals over disastrous budget"
    reports = [check(variant) for variant in (text, text.title(), text.upper())]
    results = [[(f.start, f.end, f.score, f.types) for f in r.findings] for r in reports]
    assert len(results[0]) == 2
    assert results[0] == results[1] == results[2]
    assert [r.findings[0].suggestions[0] for r in reports] == [
        "criticizes",
        "Criticizes",
        "CRITICIZES",
    ]


@pytest.mark.parametrize(
    ("text", "word", "start"),
    [
        ("😡😡 They are parasites", "parasites", 12),
        ("Budget passed.\r\nCritics slammed it.", "slammed", 24),
        ("İİ The brutal regime fell", "brutal regime", 7),
    ],
)
def test_offsets_are_code_points_into_the_unchanged_text(text, word, start):
    (finding,) = check(text).findings
    assert (finding.text, finding.start) == (word, start)


def test_neighbouring_words_join_into_a_phrase():
    assert found("A so-called expert addressed the council on Monday.") == ["so-called expert"]


def test_a_sentence_under_three_words_is_too_short_to_judge():
    report = check("Utter disgrace!")
    assert (report.sentences[0].bias, report.sentences[0].skipped) == (None, "too-short")
    assert report.findings == ()
    assert "Too short" in report.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "El alcalde criticó el desastroso plan de la oposición.",
        "Der Bürgermeister ist mit dem Plan nicht zufrieden.",
        "Мэр раскритиковал ужасный план оппозиции.",
    ],
)
def test_another_language_gets_a_warning_and_no_verdict(text):
    report = check(text)
    assert report.findings == () and report.sentences[0].bias is None
    assert "another language" in report.warnings[0]


def test_foreign_names_do_not_make_a_sentence_foreign():
    assert check("José de la Cruz visits Los Angeles café").warnings == ()


def test_higher_sensitivity_finds_more():
    text = (
        "The embattled mayor touted a sweeping plan. Critics seized on the massive bill. "
        "She maintained that the bold scheme was merely overdue. Prices soared last year."
    )
    low, normal, high = (
        " ".join(found(text, sensitivity=s)).split() for s in ("low", "normal", "high")
    )
    assert set(low) <= set(normal) <= set(high)
    assert len(low) < len(high)


def test_a_sentence_scores_the_same_alone_and_in_any_batch():
    text = "The senator boasted about his lavish new office."
    others = [
        "Rain fell on Tuesday in the north.",
        "What an utterly vile, shameful decision that was!",
    ]
    alone = check(text)
    among = list(evenhand.check_many([others[0], text, others[1]], only=["wording"]))[1]
    inside = check(f"{text} {others[1]}")
    assert alone.sentences[0] == among.sentences[0] == inside.sentences[0]


def test_each_sentence_has_a_bias_a_sentiment_and_the_tmi_flag():
    plain, loaded = check(
        "The council met on Monday. Its utterly vile, corrupt and stupid leaders ruined it."
    ).sentences
    assert plain.bias < 0.5 < loaded.bias
    assert (plain.sentiment, plain.tmi, loaded.sentiment, loaded.tmi) == (
        "neutral",
        False,
        "negative",
        True,
    )


def test_a_finding_says_why_and_which_list_matched_how():
    (finding,) = check(
        "The minister admitted that the figures were old.", sensitivity="high"
    ).findings
    assert finding.reason == "'admitted' presents what follows as true, and as a fault."
    match = finding.matches[0]
    assert (match.list, match.term, match.how) == ("factive", "admit", "lemma")
    assert finding.reading[0].url.startswith("https://")


@pytest.mark.parametrize(
    ("word", "how"),
    [
        ("disastrous", "word"),
        ("thugs", "lemma"),
        ("disastrousness", "stem"),
        ("ultra-corrupt", "meaning"),
        ("teapot", None),
    ],
)
def test_a_word_is_looked_up_by_form_then_lemma_then_stem_then_meaning(models, read, word, how):
    tokens = [token for token in read(f"They saw the {word} there.").tokens if token.text == word]
    matches = models.wording.lexicon.look_up(tokens, tokens, models.wording.meanings)
    assert {match.how for match in matches} == ({how} if how else set())
    assert all(match.list in LISTS for match in matches)


WORDS = [
    "The",
    "an",
    "a",
    "regime",
    "slammed",
    "utterly",
    "vile",
    "Muslims",
    "she",
    ",",
    ".",
    "“",
    "”",
    "\r\n",
    "😡",
]


@settings(max_examples=80)
@given(st.one_of(st.text(max_size=80), st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)))
def test_every_span_of_any_report_slices_its_text(text):
    def spans(value):
        if isinstance(value, dict):
            yield from [value] if "start" in value else []
            value = list(value.values())
        if isinstance(value, list):
            yield from (span for item in value for span in spans(item))

    report = evenhand.check(text, sensitivity="high").to_dict()
    assert report["text"] == text
    assert all(text[span["start"] : span["end"]] == span["text"] for span in spans(report))
