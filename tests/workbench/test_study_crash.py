"""A crowd on a real server that is killed, and the commands around it."""

import json

import study_crowd


def test_no_judgement_is_lost_doubled_or_over_assigned_through_a_crash(serve, tmp_path):
    server = serve("--rate-limit", 0)
    settings = "[twins]\ngap = 2"
    study_crowd.make_study(server, tmp_path, "crowd", plain=40, pairs=6, gold=2, settings=settings)
    workers = study_crowd.enrol(server, "crowd", 12)
    study_crowd.work_through_a_crash(server, workers, kill_after=70)
    counts = study_crowd.tally(server, workers, tmp_path, wanted=3)
    faults = ("lost", "doubled", "unacknowledged", "over-assigned")
    assert not any(counts[fault] for fault in faults), counts
    assert counts["retried"] and counts["items finished"] >= 40

    # With the server running, and past SQLite's free pages and log.
    server.run("study", "erase", "crowd", "crowd11", "--yes")
    people = json.loads(server.run("study", "status", "crowd", "--format", "json"))["people"]
    assert len(people) == 12
    seat = workers[11].seat.encode()
    assert not any(seat in file.read_bytes() for file in server.workspace.glob("evenhand.*"))
