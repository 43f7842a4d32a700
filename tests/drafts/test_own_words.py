"""A message's own words are reused only where they make a clean phrase."""

import pytest


def claiming(justification):
    return f"<j>{justification}</j> <c>Enough.</c>"


@pytest.mark.parametrize(
    ("written", "claim"),
    [
        ("<g>MIGRANTS</g> DONT PAY ANY RENT!!!", "migrants don't pay any rent"),
        ("@bob_k @ann_z <g>Refugees</g> get the best flats.", "refugees get the best flats"),
        ("The #IllegalAliens take our jobs.", "undocumented immigrants take our jobs"),
        ("the gays ruin every party #TruthHurts #WakeUp", "gay people ruin every party"),
        ("Muslims refuse to #Integrate", "Muslims refuse to integrate"),
        ("I think pensioners block my street &amp; shop.", "pensioners block your street and shop"),
        ("Refugees are coming to the UK. https://t.co/x1", "refugees are coming to the UK"),
        ("Pakis own every shop here.", "South Asian people own every shop here"),
    ],
)
def test_a_messy_claim_is_made_plain(slots, written, claim):
    assert slots(claiming(written))["claim"] == claim


@pytest.mark.parametrize(
    "written",
    [
        "Migrant Gang Storms Quiet Village Hall.",
        "migrant attacks shop owner.",
        "Refugees get teh best flatz.",
        "Refugees are given more than @sam_q gets.",
        "Why do refugees get flats?",
        "Refugees are filthy scum.",
        "Refugees get flats they never work.",
        "Refugees is the reason.",
        "Refugees are helped by Dana Whitlock.",
        "He lets refugees stay.",
        "Something is up.",
        "Police chief readies migrant crackdown.",
        "We cannot house all the worlds refugees.",
    ],
)
def test_a_fragment_headline_name_or_insult_is_not_repeated(slots, written):
    assert "claim" not in slots(claiming(written))


def test_a_piece_that_is_cut_inside_a_clause_is_not_repeated(slots):
    assert "claim" not in slots("<j>Migrants cause the housing</j> shortage. <c>Enough.</c>")


def test_a_pronoun_becomes_the_collective_only_when_one_is_marked(slots):
    message = "<c>Ban them from our schools.</c> <j>{} <p>never listen</p>.</j>"
    assert (
        slots(message.format("<g>Sikhs</g>"))["verdict"] == "we should ban Sikhs from our schools"
    )
    assert slots(message.format("Sikhs"))["verdict"] == "we should ban them from our schools"


def test_a_property_keeps_its_negation(slots):
    found = slots("<j><g>Travellers</g> don't <p>pay their bills</p>.</j> <c>Enough.</c>")
    assert found["predicate"] == "don't pay their bills"


@pytest.mark.parametrize(
    ("collective", "name"),
    [
        ("ILLEGALS", "undocumented immigrants"),
        ("#rapefugees", "refugees"),
        ("tr4nnies", "trans people"),
        ("the Jews", "Jewish people"),
        ("mass immigration", "immigrants"),
        ("polish builders", "Polish builders"),
        ("these scumbags", None),
    ],
)
def test_a_group_gets_a_neutral_name(slots, collective, name):
    assert slots(claiming(f"<g>{collective}</g> <p>again</p>.")).get("group") == name


def test_victims_are_not_taken_for_the_target(slots):
    assert "group" not in slots("They come here and frighten our women")


@pytest.mark.parametrize("tag", ["#BuildTheWall", "#buildthewall", "#BUILDTHEWALL"])
def test_a_slogan_in_a_hashtag_is_understood(slots, tag):
    assert slots(f"<j>It keeps happening.</j> <c>{tag}</c>")["demand"] == "building a wall"


def test_a_demand_that_is_refused_is_not_pinned_on_the_writer(slots):
    assert "demand" not in slots("<j>It is no use.</j> <c>I won't pay to build a wall.</c>")


def test_a_charge_is_a_whole_word_and_not_the_groups_own_name(slots):
    assert "topic" not in slots(claiming("Schools need stability."))
    assert "topic" not in slots(claiming("<g>People on benefits</g> <p>sleep late</p>."))


def test_spanish_adjectives_are_not_left_to_disagree_with_a_new_noun(slots):
    assert "claim" not in slots(claiming("Los <g>gitanos</g> son <p>ruidosos</p>."), "es")
    found = slots(claiming("Los <g>sudacas</g> <p>nos quitan los pisos</p>."), "es")
    assert found["claim"] == "los latinoamericanos nos quitan los pisos"
    assert found["predicate"] == "nos quitan los pisos"


def test_a_loaded_word_that_is_the_charge_is_not_made_neutral(slots):
    found = slots(claiming("<g>Migrants</g> are <p>invaders</p>."))
    assert not {"claim", "predicate"} & found.keys()


def test_a_name_in_a_hashtag_is_not_split_into_a_demand(slots):
    assert "demand" not in slots("<j>It works.</j> <c>Follow #Orban</c>")


def test_no_charge_is_named_where_two_unrelated_ones_fit(slots):
    assert "topic" not in slots(claiming("The housing list is long and the town is unsafe."))


def test_what_is_said_of_another_collective_is_not_put_on_the_group(slots):
    found = slots("<j><g>Friends</g> <p>go home at night</p>.</j> <c>Migrants never do.</c>")
    assert found["group"] == "immigrants"
    assert "predicate" not in found
