from datetime import date

import pytest

from evenhand.errors import SettingsError

MARCH = {"since": date(2024, 3, 1), "until": date(2024, 3, 31), "queries": ("harbour",)}


@pytest.mark.parametrize("count", [0, 249, 250, 251, 700])
def test_gdelt_is_paged_by_time_at_its_own_pace(site, collect, count):
    result = collect(**site.gdelt(count), **MARCH)
    assert result.column("url") == [f"{site.url}/story/{n}" for n in range(count)]
    assert result.said == "" and not result.counts["duplicates"]
    assert [request.time for request in site.requests] == [5 * n for n in range(len(site.requests))]


def test_gdelts_fields_and_spacing_are_made_plain(site, collect):
    (row,) = collect(**site.gdelt(1), **MARCH).rows
    assert row["title"] == "Harbour vote 0: council is split, again"
    assert (row["date"], row["extent"], row["query"]) == (
        "2024-03-20T00:00:00Z",
        "headline",
        "harbour",
    )
    assert site.requests[0].query["query"] == "harbour sourcelang:english"


def test_results_that_gdelt_cannot_give_are_told_of_and_older_ones_still_come(site, collect):
    result = collect(**site.gdelt(400, each_quarter_hour=300), **MARCH)
    assert len(result.rows) == 350 and "cut short: 'harbour': GDELT has over 250" in result.said


def test_gdelts_error_in_plain_words_rejects_only_that_query(site, collect):
    result = collect(**site.gdelt(3), **MARCH | {"queries": ("a", "harbour")})
    assert len(result.rows) == 3 and "rejected: 'a'" in result.said and "too short" in result.said


def test_gdelts_rate_notice_under_200_is_waited_out_and_its_bad_escapes_are_read(site, collect):
    service = site.gdelt(0)
    answers = [
        "Please limit requests to one every 5 seconds",
        r'{"articles":[{"title":"A\B \"c\""}]}',
    ]
    site.routes["/doc"] = lambda request: answers.pop(0)
    assert collect(**service, **MARCH).column("title") == ['A\\B "c"']


@pytest.mark.parametrize("name", ["gdelt", "newsapi"])
@pytest.mark.parametrize("limit", [5, 250, 300, 399, 400])
def test_the_limit_is_kept_and_told_of_only_if_it_cuts(site, collect, name, limit):
    result = collect(**getattr(site, name)(400), **MARCH, limit=limit)
    assert len(result.rows) == limit
    assert (f"stopped at {limit} results" in result.said) == (limit < 400)


def test_newsapi_is_paged_and_its_stubs_and_suffixes_are_handled(site, collect):
    result = collect(**site.newsapi(230), **MARCH)
    assert result.column("title") == [f"Harbour vote {n}" for n in range(230)]
    assert (result.rows[0]["text"], result.rows[0]["extent"]) == ("The council met\nand…", "stub")
    assert [request.query["page"] for request in site.requests] == ["1", "2", "3"]
    assert site.requests[0].query["to"] == "2024-03-31T23:59:59"
    assert site.key not in str([request.query for request in site.requests])


def test_a_plans_cap_on_results_is_told_of(site, collect):
    result = collect(**site.newsapi(230, most=100), **MARCH)
    assert len(result.rows) == 100 and "the most for your plan" in result.said and not result.left


def test_an_article_of_two_queries_stands_once_with_both(site, collect):
    result = collect(**site.newsapi(2), **MARCH | {"queries": ("vote", "harbour")})
    assert result.column("query") == ["harbour; vote"] * 2 and result.counts["duplicates"] == 2


def test_a_wrong_key_is_tried_once_never_shown_and_the_run_resumes(site, collect, monkeypatch):
    options = site.newsapi(2) | MARCH | {"queries": ("vote", "x" * 501)}
    monkeypatch.setenv("EVENHAND_NEWSAPI_KEY", "wrong-key-of-the-user")
    first = collect(**options)
    assert (first.left, len(site.requests)) == (2, 1) and "wrong-key" not in first.said
    monkeypatch.setenv("EVENHAND_NEWSAPI_KEY", site.key)
    second = collect(**options, resume=True)
    assert len(second.rows) == 2 and "too long" in second.said and site.key not in second.said


def test_the_key_follows_no_redirect(site, make_site, collect):
    other, service = make_site(), site.newsapi(0)
    site.routes["/everything"] = (302, "", {"Location": f"{other.url}/everything"})
    assert "answered 302" in collect(**service, **MARCH).said and other.requests == []


def test_a_missing_key_is_refused_before_any_request(site, collect, monkeypatch):
    monkeypatch.delenv("EVENHAND_NEWSAPI_KEY")
    with pytest.raises(SettingsError, match="EVENHAND_NEWSAPI_KEY"):
        collect(**site.newsapi(1), **MARCH)
    assert site.requests == []


def test_a_spent_quota_keeps_what_came_and_resumes_at_the_next_page(site, collect):
    service, healthy = site.newsapi(230), site.routes["/everything"]
    spent = (429, '{"status": "error", "code": "rateLimited"}', {"Retry-After": "40000"})
    site.routes["/everything"] = lambda r: healthy(r) if r.query["page"] == "1" else spent
    first = collect(**service, **MARCH)
    assert (len(first.rows), first.left) == (100, 1) and "pause of 40,000 s" in first.said
    site.routes["/everything"] = healthy
    assert len(collect(**service, **MARCH, resume=True).rows) == 230
    assert [request.query["page"] for request in site.requests] == ["1", "2", "2", "3"]
