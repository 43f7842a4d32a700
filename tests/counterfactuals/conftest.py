from functools import cache

import pytest

from evenhand.counterfactuals.maker import TwinMaker
from evenhand.counterfactuals.request import Request
from evenhand.text.document import Document


@pytest.fixture(scope="session")
def make(models):
    """The twins of a text, from the real encoder."""

    @cache
    def maker(**options):
        return TwinMaker(models.reader, Request(**options))

    def make(text, **options):
        return maker(**options).make(Document(text) if isinstance(text, str) else text)

    return make


@pytest.fixture(scope="session")
def regender(make):
    def regender(text):
        (twin,) = make(text, from_="women,men").twins
        return twin

    return regender
