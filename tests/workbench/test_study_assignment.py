"""Who gets which item, and what they can tell of it."""

import random
from collections import Counter, defaultdict

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st
from study_people import Annotator, items, make_study

from evenhand.formats.annotations.records import Item, Suggestion
from evenhand.workbench.studies.models import Assignment, Save
from evenhand.workbench.studies.progress import progress_of
from evenhand.workbench.studies.stored import load_dataset
from evenhand.workbench.studies.weaving import weave

pytestmark = pytest.mark.usefixtures("client")
GAP = {"twins": {"gap": 3}}


def raters(study):
    return {
        item.id: sorted(one.annotator for one in item.judgements if not one.skipped)
        for item in load_dataset(study).items
    }


def halves(screens):
    places = defaultdict(list)
    for screen in screens:
        if screen["text"].startswith("pair"):
            places[screen["text"].split()[1]].append(screen["position"])
    return list(places.values())


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.lists(st.integers(1, 4), max_size=14), max_size=4), st.integers(1, 6), st.integers()
)
def test_weaving_keeps_units_whole_and_apart(rounds, gap, seed):
    queue, chance, units = [], random.Random(seed), []
    for sizes in rounds:
        new = [[(len(units) + n, half) for half in range(size)] for n, size in enumerate(sizes)]
        units += new
        before, queue = queue, weave(queue, new, gap, chance)
        assert [item for item in queue if item in before] == before
        if len(new) > gap:
            assert all(unit[0] in queue for unit in new if len(unit) < 3) or max(sizes) > 2
    assert len(set(queue)) == len(queue)
    for unit in units:
        places = sorted(queue.index(item) for item in unit if item in queue)
        assert len(places) in (0, len(unit)) and (places or len(unit) > 1)
        assert all(places[n] - places[n - 1] > gap for n in range(1, len(places)))


def test_either_half_comes_first_as_often():
    chance = random.Random(0)
    orders = [weave(range(20), [["original", "twin"]], 10, chance) for _ in range(1000)]
    assert 450 < sum(order.index("twin") < order.index("original") for order in orders) < 550
    assert len({order.index("twin") - order.index("original") for order in orders}) > 10


def test_each_item_goes_to_the_set_number_of_people():
    study = make_study(items(6), annotators=2)
    team = [Annotator(study, name) for name in ("ana", "ben", "cem")]
    while busy := [one for one in team if one.look()["state"] == "item"]:
        for one in busy:
            one.answer()
    assert {len(set(names)) for names in raters(study).values()} == {2}
    assert progress_of(study).finished_items == 6


@pytest.mark.parametrize("mix", [{"plain": 8, "pairs": 6}, {"pairs": 9}, {"plain": 3, "pairs": 1}])
def test_one_person_gets_both_halves_far_apart(mix):
    study = make_study(items(**mix), **GAP)
    pairs = halves(Annotator(study, "ana").work())
    assert len(pairs) == mix["pairs"]
    assert all(second - first > 3 for first, second in pairs)


def test_a_pair_waits_when_nothing_can_go_between_its_halves():
    study = make_study(items(3, pairs=1), annotators=1, **GAP)
    study.units.filter(size=1).update(state="full", taken=1)
    assert Annotator(study, "ana").look()["state"] == "done"
    assert progress_of(study).pairs_stranded == 1


def test_nothing_sent_to_an_annotator_tells_twins_or_gold_from_ordinary_items():
    marked = [
        Item(one.id, one.text, {**one.metadata, "secret": one.id}, one.pair, one.group)
        for one in items(14, pairs=4, gold=6)
    ]
    study = make_study(marked, gold={"every": 2}, **GAP)
    Annotator(study, "ben").work(lambda text: {"toxicity": 9})
    ana = Annotator(study, "ana")
    screens = ana.work()
    assert {screen["text"].split()[0] for screen in screens} == {"plain", "pair", "gold"}
    for number, screen in enumerate(screens, 1):
        # Everything but the text follows from the position alone.
        assert screen == {
            **{"state": "item", "text": screen["text"], "position": number, "latest": number},
            **{"done": number - 1, "total": 28, "can_go_back": number > 1, "revision": 0},
            **{"answers": {}, "skipped": False, "facts": []},
            **{"suggestion": None, "descriptors": None},
        }
    page = ana.client.get("/studies/s/label/").content.decode().lower()
    assert not any(word in page for word in ("twin", "gold", "pair", "ben", "secret"))


def test_going_back_reaches_the_same_distance_from_every_item_and_never_the_other_half():
    study = make_study(items(4, pairs=3, gold=3), go_back=50, gold={"every": 2}, **GAP)
    ana = Annotator(study, "ana")
    while (current := ana.look())["state"] == "item":
        now = current["position"]
        if now > 4:
            assert ana.look(now - 3)["position"] == now - 3
            assert not ana.screen["can_go_back"]
            assert ana.look(now - 4) == current
            locked = ana.post("save", ana.submission(position=now - 4, revision=1))
            assert locked.status_code == 409 and locked.json()["stored"] is None
        assert ana.look(now + 1) == current
        ana.answer()
    assert set(Assignment.objects.values_list("revision", flat=True)) == {1}


def test_saving_and_showing_take_the_same_queries_for_every_kind_of_item():
    study = make_study(items(5, pairs=2, gold=4), gold={"every": 2, "qualifying": 1}, **GAP)
    ana, counts = Annotator(study, "ana"), defaultdict(set)
    ana.look()
    while ana.screen["state"] == "item":
        kind, position = ana.screen["text"].split()[0], ana.screen["position"]
        ana.answer({"toxicity": 2})
        with CaptureQueriesContext(connection) as queries:
            ana.look(position)
        counts[kind].add(len(queries))
        ana.look()
    assert len(counts) == 3 and len(set.union(*counts.values())) == 1


def test_an_abandoned_item_returns_to_the_pool_and_a_late_answer_is_kept_uncounted():
    study = make_study(items(1), annotators=1)
    ana, ben = Annotator(study, "ana"), Annotator(study, "ben")
    ana.look()
    assert ben.look()["state"] == "done"
    ana.abandon()
    assert len(ben.work()) == 1
    ana.answer()
    assert raters(study) == {"p0": ["ben"]}
    assert Save.objects.count() == 2 and progress_of(study).uncounted == 1


def test_a_break_costs_nothing_while_others_have_work():
    study = make_study(items(3), annotators=1)
    ana = Annotator(study, "ana")
    first = ana.look()
    ana.abandon()
    Annotator(study, "ben").look()
    assert ana.look() == first
    ana.answer()
    assert ["ana"] in raters(study).values()


def test_a_late_answer_takes_a_place_that_is_still_free():
    study = make_study(items(1), annotators=2)
    ana, ben = Annotator(study, "ana"), Annotator(study, "ben")
    ana.look()
    ana.abandon()
    ben.work()
    assert not Assignment.objects.get(member=ana.member).counted
    ana.answer()
    assert raters(study) == {"p0": ["ana", "ben"]}


def test_an_abandoned_pair_is_reassigned_whole():
    study = make_study(items(pairs=6), annotators=1, **GAP)
    ana = Annotator(study, "ana")
    assert len(ana.work(most=2)) == 2
    ana.abandon()
    assert len(Annotator(study, "ben").work()) == 12
    assert set(map(tuple, raters(study).values())) == {("ben",)}
    assert Save.objects.filter(assignment__member=ana.member).count() == 2


def test_skipping_one_half_frees_the_pair_and_looks_like_any_skip():
    study = make_study(items(pairs=4), annotators=1, **GAP)
    ana = Annotator(study, "ana")
    pair = ana.look()["text"].split()[1]
    assert ana.answer({}, skipped=True)["done"] == 0
    assert len(ana.work()) == 7
    assert {key for key, names in raters(study).items() if not names} == {
        f"t{pair}men",
        f"t{pair}women",
    }
    assert study.units.filter(state="open").count() == 1


def test_answering_a_skipped_item_never_over_assigns_it():
    study = make_study(items(1), annotators=1)
    ana = Annotator(study, "ana")
    ana.answer({}, skipped=True)
    Annotator(study, "ben").work()
    assert ana.look(1)["skipped"]
    ana.answer()
    assert raters(study) == {"p0": ["ben"]}


def test_a_quota_is_kept_and_splits_no_pair():
    study = make_study(items(10, pairs=10, gold=5), quota=11, gold={"every": 3}, **GAP)
    screens = Annotator(study, "ana").work()
    assert len(screens) == screens[0]["total"] == 11
    assert all(len(places) == 2 for places in halves(screens))


@pytest.mark.parametrize(("rating", "passes"), [(2, True), (3, True), (9, False), (None, False)])
def test_qualifying_gold_is_mixed_into_the_first_items(rating, passes):
    study = make_study(items(9, gold=3), annotators=1, gold={"qualifying": 3, "threshold": 0.6})
    ana, seen = Annotator(study, "ana"), []
    ana.look()
    while ana.screen["state"] == "item":
        seen.append(ana.screen["text"])
        ana.answer({"toxicity": rating or 1}, skipped=not rating)
    assert sum(text.startswith("gold") for text in seen[:6]) == 3
    assert len(seen) == (12 if passes else 6)
    ana.member.refresh_from_db()
    assert ana.member.standing == ("active" if passes else "screened-out")
    assert any(raters(study).values()) == passes
    assert study.units.filter(state="open").count() == (0 if passes else 9)


@pytest.mark.parametrize(
    ("others", "shown"), [({}, True), ({"pairs": 4}, False), ({"gold": 1}, False)]
)
def test_suggestions_are_recorded_and_hidden_where_they_would_tell(others, shown):
    suggestion = Suggestion("a model", {"toxicity": 7})
    suggested = [Item(f"s{n}", f"suggested {n}", suggestions=(suggestion,)) for n in range(2)]
    study = make_study([*suggested, *items(**others)], suggestions=True, **GAP)
    ana = Annotator(study, "ana")
    ana.answer(used_suggestion=True)
    offered = [screen["suggestion"] for screen in ana.work()]
    assert offered and all(one == ({"toxicity": 7} if shown else None) for one in offered)
    assert Save.objects.filter(used_suggestion=True).count() == shown
    assert Assignment.objects.filter(suggested_by="a model").count() == 2 * shown


@pytest.mark.parametrize("seed", range(2))
def test_no_mix_of_skips_breaks_and_changes_over_assigns_or_splits(seed):
    chance = random.Random(seed)
    study = make_study(items(10, pairs=8, gold=3), annotators=2, gold={"every": 4}, **GAP)
    team = [Annotator(study, f"a{n}") for n in range(4)]
    for _ in range(90):
        one, act = chance.choice(team), chance.random()
        if act < 0.1:
            one.abandon()
        elif one.look(one.screen["position"] - 1 if one.screen and act < 0.25 else None).get(
            "text"
        ):
            one.answer(skipped=chance.random() < 0.15)
    for unit in study.units.exclude(state="gold"):
        holders = Counter(unit.assignments.filter(counted=True).values_list("member", flat=True))
        assert set(holders.values()) <= {unit.size}
        assert unit.taken == len(holders) <= 2
        assert (unit.state == "full") == (unit.taken == 2)
        for one in team:
            shown = unit.assignments.filter(member=one.member).exclude(position=None)
            places = sorted(shown.values_list("position", flat=True))
            assert len(places) < 2 or places[1] - places[0] > 3
