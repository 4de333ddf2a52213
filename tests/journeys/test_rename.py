"""A real site's name, changed everywhere, published, and taken back."""

import html
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import httpx
import pytest
from markdown_it import MarkdownIt

from tests.support.processes import Shell
from tests.support.vendors import AnthropicMock, Say

RENAME = {"find": "Let's Encrypt", "replace": "Open Certs"}


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def left_in_prose(text):
    """Counted in the rendered page, which shares no code with the replacement."""
    page = MarkdownIt().render(re.sub(r"\{\{[<%].*?[>%]\}\}", "", text, flags=re.DOTALL))
    page = re.sub(r"<(code|script)\b.*?</\1>|<!--.*?-->|<[^>]*>", "", page, flags=re.DOTALL)
    return len(re.findall(r"Let['’]s\s+Encrypt", html.unescape(page)))


def kill_after_the_first_step(server, card, store):
    """A trigger that never ends keeps the server from committing the second."""
    with closing(sqlite3.connect(store, isolation_level=None)) as db, ThreadPoolExecutor() as pool:
        count = "SELECT count(*) FROM items WHERE pk = 'changes'"
        changes_before = db.execute(count).fetchone()
        db.execute(
            "CREATE TRIGGER hold AFTER INSERT ON items "
            "WHEN NEW.sk > 'step#00000000' AND NEW.pk LIKE 'change#%' "
            "BEGIN SELECT max(a.sk || b.sk || c.sk || d.sk) FROM items a, items b, items c, items d; END"
        )
        confirming = pool.submit(server.confirm, card)
        while db.execute(count).fetchone() == changes_before:
            assert not wait([confirming], timeout=0.05).done
        server.process.kill()
        with pytest.raises(httpx.TransportError):
            confirming.result()
        db.execute("DROP TRIGGER hold")


@pytest.mark.long
def test_a_rename_survives_a_kill_goes_live_and_is_undone_byte_for_byte(shared, tmp_path):
    source = shared / "sites/letsencrypt/content/en"
    with AnthropicMock([Say(calls=[("find_and_replace", RENAME)]), Say("It waits.")]) as vendor:
        shell = Shell(tmp_path, **vendor.environ)

        def exported(name, *options):
            shell.run("export", name, *options)
            return files_in(tmp_path / name)

        shell.run("import", source)
        with shell.dev() as server:
            [card] = server.chat("We are Open Certs now.")
            kill_after_the_first_step(server, card, tmp_path / ".copydesk/store.sqlite3")

    with shell.dev() as server:
        assert 0 < server.get("/api/changes")["items"][0]["count"] < len(card["documents"])
        renamed = server.confirm(card)
        assert [each["version"] for each in renamed["results"]] == [2] * len(card["documents"])
        assert server.get("/api/live/pages/about")["version"] == 1

        published = server.confirm(server.post(f"/api/changes/{renamed['changeId']}/publish"))
        assert sum(left_in_prose(data.decode()) for data in files_in(source).values()) > 900
        assert sum(left_in_prose(data.decode()) for data in exported("renamed").values()) == 0

        for change in (published, renamed):
            server.confirm(server.post(f"/api/changes/{change['changeId']}/undo"))
    assert exported("live") == exported("current", "--current") == files_in(source)
