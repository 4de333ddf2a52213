"""Finding the changed lines of a text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.files.alignment import changed_runs
from tests.files.folders import page


def applied(runs, old, new):
    result = list(old)
    for went, came in reversed(runs):
        result[went.start : went.stop] = new[came.start : came.stop]
    return result


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.integers(0, 9), max_size=20), st.lists(st.integers(0, 9), max_size=20))
def test_the_changed_runs_turn_one_side_into_the_other(old, new):
    assert applied(changed_runs(old, new), old, new) == new


@pytest.mark.parametrize("line", [str, lambda number: str(number % 7), lambda number: "same"])
def test_edits_far_apart_in_a_long_text_stay_small(line):
    old = [line(number) for number in range(6000)]
    new = [*old[:10], "added", *old[10:3000], "changed", *old[3001:5900], *old[5901:]]
    runs = changed_runs(old, new)
    assert applied(runs, old, new) == new
    assert sum(len(went) + len(came) for went, came in runs) <= 4


def test_a_file_with_every_other_line_edited_here_and_one_more_there_is_taken(repo):
    lines = [f"Line {number}\n" for number in range(3000)]
    ours = [line.upper() if number % 2 else line for number, line in enumerate(lines)]
    repo.bring_in({"a.md": page(body="".join(lines)), "b.md": page(body="".join(lines))})
    for slug in "ab":
        repo.edit(f"pages/{slug}", "".join(ours))
    further = "".join(["New\n", *ours])
    report = repo.bring_in({"a.md": page(body=further), "b.md": page(body=further.replace("LINE 7\n", ""))})
    assert (report.updated, [file for file, _ in report.conflicts]) == (["a.md"], ["b.md"])


def test_each_line_of_a_long_file_keeps_its_own_ending(repo):
    body = "".join(f"Line {number % 50}" + ("\n" if number % 3 == 0 else "\r\n") for number in range(3000))
    repo.bring_in({"a.md": f"Old\r\n{body}Old\r\n"})
    repo.edit("pages/a", repo.get("pages/a").content.body.replace("Old", "New\nNew"))
    assert repo.exported() == {"a.md": f"New\r\nNew\r\n{body}New\r\nNew\r\n"}
