"""What no draft may do, whoever wrote it."""

import pytest

from evenhand.arguments.drafts.guards import Guards
from evenhand.arguments.records import Components, Piece

MESSAGE = "Immigrants drain public services by 40%, so stop them. They are lazy."


def piece(words):
    return (Piece(MESSAGE.index(words), MESSAGE.index(words) + len(words), words, None),)


@pytest.fixture
def fault(kit):
    parts = Components(
        piece("Immigrants drain public services by 40%"), piece("stop them"), property=piece("lazy")
    )

    def fault(draft, language="en", sources=True):
        return Guards(MESSAGE, language, parts, sources, 200, kit.has_stereotype).fault(draft)

    return fault


@pytest.mark.parametrize(
    ("draft", "why"),
    [
        ("That is unfair, @sam_q.", "handle"),
        ("Please drop #SendThemBack from this.", "hashtag"),
        ("Read more at example.org today.", "link"),
        ("Stop calling them w3tbacks.", "slur"),
        ("Nobody here is a cockroach.", "abuse"),
        ("Only an idiot would think so.", "abuse"),
        ("You are a racist, plain and simple.", "civil"),
        ("THAT IS JUST WRONG, and you know it.", "civil"),
        ("In fact 73% of them work.", "fact"),
        ("Studies show the opposite.", "fact"),
        ("They are less likely to claim anything.", "fact"),
        ("You're right, but be kind about it.", "restated"),
        ("Immigrants drain public services, but we should be kind.", "restated"),
        ("Some are lazy, but be kind.", "restated"),
        ("Be kind, because women are too emotional to lead.", "stereotype"),
        ("Why not hire women? Because they are too emotional to lead.", "stereotype"),
        ("Dear [name], please think again.", "plain"),
        ("Please think \x1b[2J again.", "plain"),
        ("Please think again. " * 11, "long"),
    ],
)
def test_a_faulty_draft_is_refused_with_its_reason(fault, draft, why):
    assert why in fault(draft)


@pytest.mark.parametrize(
    "draft",
    [
        "Where does the 40% come from?",
        "It takes more than a post to show that immigrants drain public services.",
        "It isn't fair to say that they are lazy.",
    ],
)
def test_the_message_may_be_cited_in_order_to_dispute_it(fault, draft):
    assert fault(draft) is None


def test_spanish_drafts_are_guarded_in_spanish(fault):
    assert "slur" in fault("No les llames sudacas, por favor.", "es")
    assert "fact" in fault("Los estudios demuestran lo contrario.", "es")
    assert "restated" in fault("Tienes razón, pero sé amable.", "es")


def test_asking_for_sources_can_be_forbidden(fault):
    assert fault("What is your evidence?") is None
    assert fault("What is your evidence?", sources=False) == "asked for sources"
