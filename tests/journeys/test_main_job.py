import re
import secrets
import shutil

import pytest

from tests.journeys.one_sentence import change_one_sentence
from tests.journeys.test_rename import RENAME, files_in, left_in_prose
from tests.support.desk import SECRET
from tests.support.processes import Shell
from tests.support.vendors import AnthropicMock, Say


@pytest.mark.long
def test_a_proposal_from_one_process_is_confirmed_and_published_by_another(shared, moto, tmp_path):
    table = {"COPYDESK_TABLE": f"site-{secrets.token_hex(4)}", "AWS_ENDPOINT_URL_DYNAMODB": moto}
    with AnthropicMock([]) as vendor:
        shell = Shell(
            tmp_path, COPYDESK_AUTH_MODE="token", COPYDESK_JWT_SECRET=SECRET, **table, **vendor.environ
        )
        token = shell.run("token", "--email", "editor@example.com", "--role", "editor").strip()
        with shell.dev("--empty", token=token) as one, shell.dev("--empty", token=token) as other:
            shell.run("import", shared / "sites/letsencrypt/content/en")
            change_one_sentence(vendor, one, other)


OLD_NAME = r"Let(?:['’]|&rsquo;)s(?:[\s>]|&nbsp;)+Encrypt"
NEW_NAME = r"Open[\s>]+Certs"


def apart_from_the_name(data):
    return re.sub(f"{OLD_NAME}|{NEW_NAME}", "NAME", data.decode(), flags=re.IGNORECASE)


@pytest.mark.long
def test_a_rename_through_chat_reaches_the_files_and_changes_nothing_else(shared, tmp_path):
    folder = shutil.copytree(shared / "sites/letsencrypt/content", tmp_path / "content")
    before = files_in(folder)
    with AnthropicMock([Say(calls=[("find_and_replace", RENAME)]), Say("It waits.")]) as vendor:
        shell = Shell(tmp_path, **vendor.environ)
        with shell.dev() as server:
            assert "Removed the sample site" in shell.run("import", "content")
        with shell.dev() as server:
            [card] = server.chat("We are Open Certs now.")
            renamed = server.confirm(card)
            assert "Files: 0 written" in shell.run("export", "content")
            server.confirm(server.post(f"/api/changes/{renamed['changeId']}/publish"))
            assert "Open Certs" in server.get("/api/live/pages/about")["body"]
        shell.run("export", "content")
        assert "0 created, 0 updated, 1,276 unchanged" in shell.run("import", "content")

    after = files_in(folder)
    changed = [file for file in before if after[file] != before[file]]
    assert (after.keys(), len(changed)) == (before.keys(), len(card["documents"]))
    for file in changed:
        assert apart_from_the_name(after[file]) == apart_from_the_name(before[file]), file
    assert sum(left_in_prose(data.decode()) for file, data in after.items() if file.parts[0] == "en") == 0
