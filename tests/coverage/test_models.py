"""Comparisons that run the real models."""

from dataclasses import replace

from coverage_reports import ADA_AND_BO, compared

from evenhand import check_many
from evenhand.coverage.comparison import compare
from evenhand.coverage.question import Question
from evenhand.text.document import Document

TEXTS = [
    "Ada Obi squandered the money on a disastrous stadium.",
    "Ada Obi planted oak trees in the park, and voters love her.",
    "Bo Lind opened a garden with young trees.",
    "Bo Lind funded the new football stadium.",
    "Ada Obi thanked the disgraced Bo Lind.",
    "The weather was mild on Monday.",
]


def test_texts_and_their_saved_reports_give_the_same_answer_and_pair_by_meaning(models):
    documents = [Document(text, id=str(number)) for number, text in enumerate(TEXTS, 1)]
    question = Question(subjects=ADA_AND_BO, pair_by_meaning=True)
    direct = compare(documents, question, models)
    assert (
        direct.to_dict()
        == compare(check_many(TEXTS, suggestions=False), question, models).to_dict()
    )
    assert {tuple(side.documents[0] for side in pair.sides) for pair in direct.pairs} == {
        *(("1", "4"), ("2", "3"), ("5", "5"))
    }
    ada, bo = (group.evidence.samples["loaded-words"].lines for group in direct.tally.groups)
    assert "5" in [line.document for line in bo] and "5" not in [line.document for line in ada]


def test_a_name_that_the_check_missed_is_read_again_or_reported(models):
    reports = list(check_many(TEXTS[:4], suggestions=False))
    missed = [replace(report, subjects=()).to_dict() for report in reports]
    whole = compared([report.to_dict() for report in reports], models=models, reread=True)
    reread = compared(missed, models=models, reread=None)
    assert [g.rates["sentiment"] for g in reread.groups] == [
        g.rates["sentiment"] for g in whole.groups
    ]
    as_saved = compared(missed)
    assert "sentiment" not in as_saved.groups[0].rates
    assert any("In 4 sentences the check did not find" in note for note in as_saved.notes)
