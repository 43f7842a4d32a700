import gzip
from datetime import date

import pytest

from evenhand.collecting import web
from evenhand.errors import InputError


def item(title, link, rest=""):
    return f"<title>{title}</title><link>{link}</link>{rest}"


def test_a_feeds_entries_become_plain_text(site, collect):
    rest = (
        "<description>&lt;p&gt;It &lt;b&gt;passed&lt;/b&gt;.&lt;/p&gt;&lt;p&gt;Just.&lt;/p&gt;"
        "</description><pubDate>Tue, 19 Mar 2024 23:30:00 -0200</pubDate>"
    )
    (row,) = collect(site.feed("/rss", item("Q&amp;A: the vote | Harbour Post", "/a", rest))).rows
    assert (row["title"], row["text"]) == ("Q&A: the vote", "It passed.\n\nJust.")
    assert (row["url"], row["outlet"]) == (f"{site.url}/a", "Harbour Post")
    assert (row["date"], row["extent"]) == ("2024-03-20T01:30:00Z", "summary")


def test_atom_pages_are_followed_and_a_ring_of_them_ends(site, collect):
    for page, following in ((1, 2), (2, 1)):
        site.routes[f"/{page}"] = (
            f'<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="/{following}"/>'
            f'<entry><title>Story {page}</title><link href="/s{page}"/>'
            "<author><name>A. Writer</name></author><content>All of it.</content></entry></feed>"
        )
    result = collect(f"{site.url}/1")
    assert result.column("title") == ["Story 1", "Story 2"] and result.said == ""
    assert result.column("extent") == ["full"] * 2 and result.rows[0]["author"] == "A. Writer"
    assert site.paths == ["/robots.txt", "/1", "/2"]


def test_other_dates_are_left_out_and_undated_entries_kept(site, collect):
    dated = [item(n, f"/{n}", f"<pubDate>{n} Mar 2024 12:00:00 GMT</pubDate>") for n in (9, 10, 11)]
    day = date(2024, 3, 10)
    result = collect(site.feed("/rss", *dated, item("none", "/x")), since=day, until=day)
    assert result.column("title") == ["10", "none"] and result.counts["outside"] == 2


def test_a_page_gives_its_article_and_only_what_it_states(site, collect):
    head = (
        '<meta property="og:site_name" content="Harbour Post"><script type="application/ld+json">'
        '{"@graph": [{"datePublished": "2024-03-19", "author": [{"name": "A. Writer"}],'
        '"isAccessibleForFree": false}]}</script>'
    )
    stated, bare = collect(site.article("/a", "One", head=head), site.article("/b", "Two")).rows
    assert (stated["title"], stated["text"]) == ("One", "The council voted on the harbour plan.")
    assert (stated["date"], stated["author"], stated["extent"]) == (
        "2024-03-19",
        "A. Writer",
        "stub",
    )
    assert (bare["date"], bare["author"], bare["extent"]) == (None, None, "full")


def test_full_text_fills_in_each_entry_and_a_dead_link_keeps_its_headline(site, collect):
    site.article("/a", "Another headline")
    feed = site.feed("/rss", item("One", "/a"), item("Two", "/gone"))
    result = collect(feed, full_text=True)
    assert result.column("title") == ["One", "Two"]
    assert result.column("extent") == ["full", "headline"] and "/gone: answered 404" in result.said


def test_robots_rules_and_crawl_delay_hold_even_after_a_redirect(site, collect):
    site.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 7\nDisallow: /*closed\n"
    site.routes["/moved"] = (301, "", {"Location": "/is-closed"})
    result = collect(
        site.article("/is-closed", "No"), f"{site.url}/moved", site.article("/a", "Yes")
    )
    assert result.column("title") == ["Yes"] and result.said.count("robots.txt") == 2
    assert [(r.path, r.time) for r in site.requests] == [
        ("/robots.txt", 0),
        ("/moved", 7),
        ("/a", 14),
    ]
    assert site.requests[0].headers["User-Agent"].startswith("evenhand/")


def test_nothing_is_fetched_while_robots_cannot_be_had_and_the_site_is_soon_left(site, collect):
    site.routes["/robots.txt"] = (503, "", {})
    pages = [site.article(f"/{n}", f"Story {n}") for n in range(10)]
    assert collect(*pages).left == 10 and site.paths == ["/robots.txt"] * 3 * web.ATTEMPTS
    del site.routes["/robots.txt"]
    assert len(collect(*pages, resume=True).rows) == 10


def test_retry_after_is_waited_for(site, collect):
    url = site.article("/a", "One")
    answers = [(429, "", {"Retry-After": "45"}), site.routes["/a"]]
    site.routes["/a"] = lambda request: answers.pop(0)
    assert collect(url).column("title") == ["One"]
    assert site.requests[2].time - site.requests[1].time == 45


def test_a_site_cannot_lead_to_a_private_server_that_the_user_did_not_name(
    site, make_site, collect
):
    inner = make_site()
    secret = inner.article("/secret", "Secret")
    site.routes["/moved"] = (302, "", {"Location": secret})
    feed = site.feed("/rss", item("One", secret), item("Two", "file:///notes.txt"))
    result = collect(feed, f"{site.url}/moved", full_text=True)
    assert inner.requests == [] and result.said.count("private address") == 2
    assert "does not lead to a web address" in result.said


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((302, "", {"Location": "/bad"}), "redirects more than"),
        ((200, gzip.compress(b" " * 20_000), {"Content-Encoding": "gzip"}), "is larger than"),
        ((200, b"not gzip", {"Content-Encoding": "gzip"}), "cannot be fetched"),
        ((200, b"\x89PNG\0\0\0", {"Content-Type": "image/png"}), "neither a web page"),
        ("<html><script>draw()</script></html>", "no article text"),
        ("", "no article text"),
        ("<rss><channel><title>cut", "cut-off feed"),
    ],
)
def test_a_bad_answer_rejects_only_its_address(site, collect, monkeypatch, answer, message):
    monkeypatch.setattr(web, "MOST_BYTES", 10_000)
    site.routes["/bad"] = answer
    result = collect(f"{site.url}/bad", site.article("/a", "One"))
    assert result.column("title") == ["One"] and not result.left
    assert result.said.startswith(f"rejected: {site.url}/bad: ") and message in result.said


def test_an_address_with_a_secret_is_refused_and_not_repeated(site, collect):
    for url in (f"{site.url}/v2?apiKey=hush", site.url.replace("//", "//me:hush@")):
        with pytest.raises(InputError) as refusal:
            collect(url)
        assert "hush" not in str(refusal.value)
