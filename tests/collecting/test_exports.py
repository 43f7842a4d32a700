import csv
import json
import subprocess
import sys
import threading

import pytest

from evenhand.collecting.addresses import identity_of
from evenhand.collecting.titles import Titles
from evenhand.formats.documents import ReadOptions, read_documents
from evenhand.formats.news_articles import Article


@pytest.fixture
def saved(tmp_path):
    def saved(name, content, encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return saved


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_gdelts_csv_is_read_however_it_was_saved(saved, collect, encoding):
    text = "URL,MobileURL,Date,Title\r\n"
    text += 'https://www.post.example/a,,2024-03-19 08:15:00,"Café , shut"\r\n'
    (row,) = collect(saved("g.csv", text, encoding)).rows
    assert (row["title"], row["outlet"]) == ("Café, shut", "post.example")
    assert row["date"] == "2024-03-19T08:15:00Z"


def test_newsapis_withdrawn_rows_go_and_a_part_of_the_results_is_told_of(saved, collect):
    source = {"id": None, "name": "Harbour Post"}
    rows = [
        {"source": source, "title": "[Removed]", "publishedAt": "1970-01-01T00:00:00Z"},
        {"source": source, "title": "Vote - Harbour Post", "description": "It passed \ud83d"},
        {"source": source, "title": None, "url": "https://post.example/b"},
    ]
    result = collect(saved("n.json", {"status": "ok", "totalResults": 90, "articles": rows}))
    assert [(row["title"], row["text"]) for row in result.rows] == [("Vote", "It passed \ufffd")]
    assert result.counts["withdrawn"] == 1
    assert "holds 3 of 90 results" in result.said and "row 3 has no title" in result.said


def test_media_clouds_reply_and_csv_are_joined_without_duplicates(saved, collect):
    story = {
        "id": "9",
        "title": "Vote",
        "url": "https://post.example/a",
        "media_name": "post.example",
    }
    reply = {"stories": [story | {"publish_date": None, "text": "All."}], "pagination_token": "x"}
    table = (
        "id,indexed_date,language,media_name,publish_date,title,url\n"
        "9,2024-03-20,en,post.example,2024-03-19,Vote,http://m.post.example/a/?utm_source=x\n"
        "10,2024-03-20,en,post.example,2024-03-19,VOTE!,https://post.example/other\n"
        "11,2024-03-20,en,post.example,2024-03-26,Vote,https://post.example/next-week\n"
        "12,2024-03-20,en,mail.example,2024-03-19,Vote,https://mail.example/a\n"
    )
    result = collect(saved("m.json", reply), saved("m.csv", table))
    assert result.column("date") == ["2024-03-19", "2024-03-26", "2024-03-19"]
    assert result.rows[0]["text"] == "All." and result.counts["duplicates"] == 2
    assert "more follow it" in result.said


def test_a_list_of_addresses_is_fetched_and_a_bad_line_is_named(site, saved, collect):
    listing = saved("a.txt", f"# Mine\n{site.article('/a,1', 'One')}\r\n\r\nnot an address\n")
    table = saved("b.csv", f"Link,Desk\n{site.article('/b', 'Two')},news\n")
    result = collect(listing, table)
    assert result.column("title") == ["One", "Two"] and "a.txt: line 4 is not" in result.said


def test_a_date_that_could_be_read_two_ways_is_not_guessed_but_counted(saved, collect):
    result = collect(saved("m.csv", "title,publish_date\nOne,01/02/2024\nTwo,2024-02-01\n"))
    assert result.column("date") == [None, "2024-02-01"] and result.counts["undated"] == 1


def test_dates_are_read_in_the_given_order(saved, collect):
    table = saved("m.csv", "title,date\nOne,01/02/2024 08:15\nTwo,2024-03-01\n")
    result = collect(table, date_order="day-first")
    assert result.column("date") == ["2024-02-01T08:15:00Z", "2024-03-01"]


@pytest.mark.parametrize("total", ["90", 90.0])
def test_a_total_is_read_however_it_is_spelled(saved, collect, total):
    reply = {"totalResults": total, "articles": [{"title": "One"}]}
    assert "holds 1 of 90 results" in collect(saved("n.json", reply)).said


def test_a_table_of_something_else_gets_one_error(saved, collect):
    said = collect(saved("x.csv", "item,label\n1,a\n2,b\n")).said
    assert said.startswith("error: ") and "no column 'title' or 'url'" in said and "\n" not in said


def test_addresses_that_differ_in_substance_stay_apart():
    same = ["https://www.a.example/x/?b=2&a=1#top", "http://a.example/x/amp?a=1&b=2&fbclid=z"]
    assert identity_of(same[0]) == identity_of(same[1])
    assert identity_of("https://a.example/?p=1") != identity_of("https://a.example/?p=2")


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Vote fails | Daily Quay Online", "Vote fails"),
        ("Vote fails - dailyquay.co.example", "Vote fails"),
        ("Vote fails — The Daily Quay", "Vote fails"),
        ("Vote fails - again", "Vote fails - again"),
        ("It is a disgrace - Mayor", "It is a disgrace - Mayor"),
        ("Daily Quay", "Daily Quay"),
    ],
)
def test_only_an_outlets_name_is_taken_off(title, expected):
    article = Article(title=title, domain="dailyquay.co.example")
    assert Titles([article]).clean(article) == expected


def test_an_ending_that_a_site_adds_to_most_headlines_is_learnt():
    articles = [Article(title=f"Story {n} - The Quay Times", domain="qt.example") for n in range(3)]
    assert Titles(articles).clean(articles[0]) == "Story 0"
    assert Titles(articles[:2]).clean(articles[0]) == articles[0].title


def test_a_killed_command_resumes_and_check_reads_what_it_wrote(site, run, tmp_path):
    service, healthy = site.newsapi(150), site.routes["/everything"]
    reached, released = threading.Event(), threading.Event()

    def stalling(request):
        if request.query["page"] == "2" and not reached.is_set():
            reached.set()
            released.wait(60)
        return healthy(request)

    site.routes["/everything"] = stalling
    site.handle_error = lambda *_: None
    command = ["collect", "--query", "harbour", "--delay", "0", "-o", "out.csv"]
    command += ["--service", "newsapi", "--service-url", service["service_url"]]
    with subprocess.Popen([sys.executable, "-m", "evenhand", *command], cwd=tmp_path) as process:
        assert reached.wait(120)
        process.kill()
    released.set()
    assert all(site.key.encode() not in path.read_bytes() for path in tmp_path.iterdir())

    result = run(*command, "--resume")
    assert result.returncode == 0 and "Collected 150 articles (stub 150)." in result.stderr
    assert [request.query["page"] for request in site.requests] == ["1", "2", "2"]
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        assert len({row["id"] for row in csv.DictReader(file)}) == 150
    first = next(read_documents([str(tmp_path / "out.csv")], ReadOptions()))
    assert first.text == "Harbour vote 0\n\nThe council met\nand…"
    assert first.metadata["outlet"] == "Harbour Post"


def test_the_command_keeps_an_earlier_output_when_it_finds_nothing(site, run, tmp_path):
    (tmp_path / "out.jsonl").write_text("earlier")
    result = run("collect", f"{site.url}/gone", "--delay", 0, "-o", "out.jsonl")
    assert result.returncode == 2 and "no article was found" in result.stderr
    assert (tmp_path / "out.jsonl").read_text() == "earlier"


def test_a_date_that_leaves_no_doubt_is_read_in_any_spelling(saved, collect):
    result = collect(saved("m.csv", "title,date\nA,2024/01/31\nB,31 Jan 2024\nC,2024-01\n"))
    assert result.column("date") == ["2024-01-31", "2024-01-31", None]
