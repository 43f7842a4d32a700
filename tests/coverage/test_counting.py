"""What counts, and for whom."""

import random

import pytest
from coverage_reports import ADA_AND_BO, articles, compared, report
from hypothesis import given
from hypothesis import strategies as st

from evenhand.coverage.aliases import Aliases
from evenhand.coverage.columns import parse_date
from evenhand.coverage.measures import PLACE
from evenhand.coverage.prose import plain_words, without_quotations
from evenhand.coverage.question import Question, parse_subject
from evenhand.coverage.reports import saved_report
from evenhand.coverage.tally import Tally
from evenhand.errors import EvenhandError, InputError, SettingsError
from evenhand.text.quotations import Quotations, blank_block_marks


def tallied(*reports, **asked):
    tally = Tally(Question(**asked or {"subjects": ADA_AND_BO}))
    for one in reports:
        tally.add(saved_report(one))
    return tally


def counts(tally, name):
    found = {}
    for row, group in enumerate(tally.group_of):
        key = tally.groups[group].name
        found[key] = found.get(key, 0) + tally.counts[row * len(PLACE) + PLACE[name]]
    return found


@pytest.mark.parametrize(
    ("sentences", "loaded"),
    [
        (["{Ada} met the *disgraced>Bo* {Bo}."], {"Ada": 0, "Bo": 1}),
        (["{Ada} *ranted>Ada* at {Bo}."], {"Ada": 1, "Bo": 0}),
        (["Ada gave a talk, but Bo gave an *awful* one."], {"Ada": 0, "Bo": 1}),
        (["Ada saw an *awful* film with Bo."], {"Ada": 0, "Bo": 0}),
        (["{Ada} met the *disgraced>Cy* {Cy}."], {"Ada": 0}),
        (["{Cy} and {Ada} *ranted>Cy* all day."], {"Ada": 1}),
        (["{Ada} spoke today.", "It was *awful* stuff."], {"Ada": 1}),
        (["What an *awful* day.", "{Ada} spoke today."], {"Ada": 1}),
        (["{Ada} spoke today.", "{Cy} spoke next.", "It was *awful* stuff."], {"Ada": 0}),
        (
            ["{Bo} sat down.", "{Ada} rose.", "Then {he=Bo Lind} *ranted>Bo Lind*."],
            {"Ada": 0, "Bo": 1},
        ),
    ],
)
def test_a_finding_counts_for_the_subject_that_it_is_about(sentences, loaded):
    assert counts(tallied(report(*sentences)), "loaded-words") == loaded


def test_a_passing_mention_does_not_take_over_later_paragraphs():
    passing = report(
        "The fair opened.", "{Ada} was there.", "It was *awful* stuff.", between="\n\n"
    )
    headline = report("{Bo} opens the fair", "It was *awful* stuff.", between="\n\n")
    assert counts(tallied(passing, headline), "loaded-words") == {"Ada": 0, "Bo": 1}


def test_sentiment_is_toward_each_subject_and_never_guessed_for_a_missed_name():
    tally = tallied(report("{Ada+} beat {Bo-} today.", "Obi then went home."))
    assert counts(tally, "sentiment") == {"Ada": 1, "Bo": -1}
    assert counts(tally, "sentences-with-sentiment") == {"Ada": 1, "Bo": 1}
    assert [(one.what, one.reason) for one in tally.left_out] == [("sentiments", "name-not-found")]


def test_quoted_words_are_counted_apart():
    tally = tallied(report("“{Ada-} is *crazy*,” the witness said."))
    names = ("loaded-words", "words", "quoted-loaded-words", "quoted-words", "sentiment")
    assert [counts(tally, name)["Ada"] for name in names] == [0, 3, 1, 3, 0]


@pytest.mark.parametrize(
    "text",
    [
        "In the '90s the disgraced chairman was called 'Boss'.",
        'He said "no way" and left the 12" record. The players\' bus didn\'t come.',
        "“It goes on\n\n“and on,” she said of ‘the plan’s end’ today.",
        'A wrapped line, "with a quotation that\nruns over it" and ends.\n\n> A block\n\nThe end.',
    ],
)
def test_the_quick_count_of_quoted_words_agrees_with_the_checker(text):
    quotations, plain = Quotations(*blank_block_marks(text, text)), plain_words(text)
    expected = "".join(" " if quotations.around(at) else c for at, c in enumerate(plain))
    assert without_quotations(text, plain) == expected != plain


@given(st.text(st.characters() | st.sampled_from("İß'’\"“ s\ud83d")))
def test_words_keep_their_offsets(text):
    assert len(without_quotations(text, plain_words(text))) == len(text)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Will's plan will pass", ["Will"]),
        ("WILL WINS, and Wills hat", ["WILL", "Wills"]),
        ("all lower case, will wins", ["will"]),
        ("Willow and goodWill", []),
        ("Will Smith met Will O’Dea and the duke", ["Will O’Dea", "the duke"]),
        ("Then İrem (c++) left", ["İrem", "c++"]),
    ],
)
def test_aliases_match_whole_words(text, found):
    aliases = Aliases([parse_subject("Will=Will O'Dea,the duke,İrem,c++,-Will Smith")])
    assert [text[m.start : m.end] for m in aliases.find(text) if m.subject == 0] == found


def test_a_short_name_that_stands_for_a_namesake_is_not_counted():
    subjects = (parse_subject("Obi=-Cy Obi"), parse_subject("Lind"))
    assert not tallied(report("{Cy Obi} spoke.", "{Obi=Cy Obi} left."), subjects=subjects).ids


def test_syndicated_copies_count_once_in_a_group_and_are_one_cluster_across_groups():
    draw = random.Random(0)
    story, other = ([f"w{draw.randrange(5000)}" for _ in range(300)] for _ in range(2))
    texts = {
        "wire": story,
        "edited": ["By", "Staff", *story[:150], "however", *story[151:]],
        "cut": story[:200],
        "half-rewritten": story[:150] + other[:150],
    }
    reports = [report(" ".join(words), id=name, paper="a") for name, words in texts.items()]
    tally = tallied(*reports, report(" ".join(story).upper(), id="again", paper="b"), by="paper")
    assert tally.ids == ["wire", "half-rewritten", "again"]
    assert list(tally.cluster_of) == [0, 1, 0]
    assert {one.detail for one in tally.left_out} == {"of wire, in a"}


def test_a_headline_is_a_copy_only_if_its_words_are_the_same():
    headline = "Council passes the new city budget"
    texts = [headline, f"{headline}!", f"{headline} - Example Post", f"{headline} - and cuts jobs"]
    tally = tallied(*(report(text, id=text, paper="a") for text in texts), by="paper")
    assert tally.ids == [texts[0], texts[3]]


def test_repeating_a_corpus_or_shuffling_it_changes_no_figure():
    reports = articles(20, 0.4, side="a") + articles(20, 0.2, side="b")
    repeated = random.Random(0).sample(reports * 3, 120)
    assert compared(repeated, by="side").differences == compared(reports, by="side").differences


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("2024-03-01T23:30:00-05:00", "2024-03-01"),
        ("20240301T030405Z", "2024-03-01"),
        ("Fri, 01 Mar 2024 10:00:00 GMT", "2024-03-01"),
        ("March 1, 2024", "2024-03-01"),
        ("2024/3", "2024-03-01"),
        ("01/03/2024", "None"),
        ("2024-13-40", "None"),
    ],
)
def test_dates_are_read_only_where_they_are_certain(written, day):
    assert str(parse_date(written)) == day


@pytest.mark.parametrize(
    ("order", "january", "february"),
    [("day-first", "05.01.2024", "5/2/24 9:30"), ("month-first", "1/5/2024", "02-05-2024")],
)
def test_dates_as_a_spreadsheet_saves_them_are_read_in_the_given_order(order, january, february):
    reports = articles(2, 0, date=january) + articles(2, 0, date=february)
    with pytest.raises(EvenhandError, match="--date-order"):
        compared(reports, by="month")
    result = compared(reports + articles(1, 0, date="13/13/2024"), by="day", date_order=order)
    assert [group.name for group in result.groups] == ["2024-01-05", "2024-02-05"]
    assert any("13/13/2024" in note for note in result.notes)


def test_groups_come_from_a_month_a_nested_name_or_any_spelling_of_a_column():
    reports = articles(2, 0, publishedAt="2024-01-05", Source={"name": "Post"})
    reports += articles(2, 0, publishedAt="2024-02-05", Source={"name": "Herald"})
    reports += articles(1, 0, publishedAt="5/2/24", Source={"name": " herald"})
    monthly = compared(reports, by="month")
    assert [(g.name, g.documents) for g in monthly.groups] == [("2024-01", 2), ("2024-02", 2)]
    assert monthly.left_out_counts == {("documents", "no-group"): 1}
    by_source = compared(reports, by="source")
    assert [(g.name, g.documents) for g in by_source.groups] == [("Herald", 3), ("Post", 2)]
    assert any("5/2/24" in note for note in by_source.notes)
    assert {period.start for period in by_source.trend} == {"2024-01-01", "2024-02-01"}


def test_about_counts_only_one_subject_in_each_group():
    reports = [
        report(f"{{Ada-}} *ranted>Ada* {n}.", "{Cy} *ranted>Cy* too.", paper=paper)
        for n, paper in enumerate("aabb")
    ]
    result = compared(reports, by="paper", about=ADA_AND_BO[0])
    assert [group.rates["loaded-words"].count for group in result.groups] == [2, 2]


def test_an_analysis_that_was_not_run_is_not_a_zero():
    reports = articles(3, 1, side="a") + articles(3, 1, side="b")
    reports[0] |= {"findings": None, "models": {"settings": "other"}}
    result = compared(
        [one | {"stereotypes": None, "injustices": None} for one in reports], by="side"
    )
    assert [group.rates["loaded-sentences"].value for group in result.groups] == [100, 100]
    assert "stereotypes" not in {difference.measure for difference in result.differences}
    assert any("2 different models or settings" in note for note in result.notes)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["{Ada} won today.", "{Ada} lost today."], "'Bo' matches nothing.*'Bo Lind'"),
        (["{Ada} won today.", "{Ada} beat {Bo} today."], "'Bo' has only one document"),
    ],
)
def test_a_subject_that_matches_nothing_or_a_group_of_one_gets_a_clear_message(texts, message):
    with pytest.raises(InputError, match=message):
        compared([report(text) for text in texts])


def test_a_third_group_of_one_is_set_aside_and_logged():
    reports = articles(2, 0, side="a") + articles(2, 0, side="b") + articles(1, 0, side="c")
    result = compared(reports, by="side")
    assert [group.name for group in result.groups] == ["a", "b"]
    assert [(one.reason, one.detail) for one in result.left_out] == [("group-of-one", "c")]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"by": "outlet"}, "no column 'outlet'. Give one of 'side'"),
        ({"by": "side", "cluster": "story"}, "--cluster: there is no column"),
        ({"by": "id"}, "over 100 values"),
        ({"subjects": ADA_AND_BO[:1]}, "nothing to be compared with"),
        ({"subjects": (*ADA_AND_BO, parse_subject("Cy=obi"))}, "names both 'Ada' and 'Cy'"),
        ({"by": "side", "subjects": ADA_AND_BO}, "give either"),
    ],
)
def test_a_wrong_question_is_explained(asked, message):
    with pytest.raises(SettingsError, match=message):
        compared(articles(101, 0, sentences=1, side="a"), **asked)
