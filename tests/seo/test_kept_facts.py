"""What the audit keeps never changes what it reports."""

import gc
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from typer.testing import CliRunner

import copydesk
from copydesk.cli.importing import import_folder
from copydesk.cli.main import commands
from copydesk.errors import Unavailable
from copydesk.publisher import tick
from copydesk.seo.audit import audit_of, audit_site
from copydesk.store.site import Site
from tests.moving.sites import HUGO, Movers, page, write_files

FILES = HUGO | {
    "content/_index.md": page("[Setup](/docs/setup/#steps) [Own](https://site.example/gone/)\n"),
    "content/docs/_index.md": page("[Usage](/docs/usage/) [Soon](/docs/soon/) [Fr](/fr/docs/setup/)\n"),
    "content/docs/setup.md": page("## Steps\n\nPure synergy. ![](/a.png)\n", note="'[Lost](/docs/lost/)'"),
    "content/docs/usage.md": page("[Old](/was/)\n", aliases="[/was/]"),
    "content/docs/soon.md": page(draft="true"),
}


@pytest.fixture
def team(open_desk, tmp_path):
    """Its facts are in a snapshot, and its own instance has audited them."""
    team = Movers(open_desk(embedded=True))
    team.folder = write_files(tmp_path / "site", FILES) / "content"
    team.take_in(team.folder)
    assert not tick(team.desk.site)
    audit_site(team.desk.site)
    return team


def with_nothing_kept(site):
    """Documents that are given to the audit are read on the spot, and their facts never become JSON."""
    elsewhere = site.settings.model_copy(update={"data_dir": site.settings.data_dir / "empty"})
    other = Site(elsewhere, site.store.table)
    return audit_of(other, other.store.mirror.each()).report(lambda _: True)


def bodies_read_by_a_new_instance(settings, monkeypatch):
    site = Site(settings)
    read = []
    get_many = site.store.table.get_many

    def noting(keys):
        read.extend(key.pk for key in keys if key.pk.startswith("version#"))
        return get_many(keys)

    monkeypatch.setattr(site.store.table, "get_many", noting)
    audit_site(site)
    return read


def edit_a_page(team):
    team.desk.save("docs/setup", body="## Other steps\n", version=1)


def translate_a_page(team):
    team.desk.save("docs/setup", locale="fr", live=True)


def publish_a_page(team):
    team.desk.publish("docs/soon", 1)


def delete_a_page(team):
    team.desk.ok("DELETE", "/api/content/docs/soon")


def move_a_page(team):
    team.move("docs/setup", "install")


def change_the_schema(team, **changes):
    fields = team.desk.site.store.schemas.get("docs").to_json()
    fields["fields"] = [each | changes if each["name"] == "note" else each for each in fields["fields"]]
    team.desk.ok("PUT", "/api/schema/docs", fields)


def retype_a_field(team):
    change_the_schema(team, type="markdown")


def ban_a_term(team):
    team.desk.ok("PUT", "/api/settings/style", {"bannedTerms": [{"term": "synergy"}]})


def configure_the_generator(team):
    write_files(
        team.folder.parent, {"hugo.toml": HUGO["hugo.toml"] + '[permalinks]\ndocs = "/d/:filename/"\n'}
    )
    team.take_in(team.folder)


CHANGES = [
    edit_a_page,
    translate_a_page,
    publish_a_page,
    delete_a_page,
    move_a_page,
    retype_a_field,
    ban_a_term,
    configure_the_generator,
]


@pytest.mark.parametrize("change", CHANGES)
def test_after_a_change_every_instance_reports_what_a_fresh_reading_does(team, change):
    site = team.desk.site
    before = audit_site(site)
    change(team)
    fresh = with_nothing_kept(site)
    assert fresh != before
    assert audit_site(site) == fresh
    assert audit_site(Site(site.settings)) == fresh


def test_another_base_url_does_not_read_the_facts_of_the_last(team, open_desk):
    site = open_desk(embedded=True, SITE_BASE_URL="https://site.example").site
    assert audit_site(site) == with_nothing_kept(site) != audit_site(team.desk.site)


def test_a_kept_translation_with_no_file_follows_its_original(team):
    site = team.desk.site
    team.desk.save("docs/plan", locale="fr", live=True)
    team.desk.save("docs/usage", body="[Plan](/fr/docs/2020-plan/)", version=1)
    assert "/fr/docs/2020-plan/" in str(audit_site(site, check="broken_link"))
    team.take_in(write_files(team.folder, {"docs/2020-plan.md": page(slug="plan")}))
    assert "/fr/docs/2020-plan/" not in str(audit_site(site, check="broken_link"))
    assert audit_site(site) == audit_site(Site(site.settings)) == with_nothing_kept(site)


def test_a_new_instance_reads_only_what_changed_since_the_snapshot(team, monkeypatch):
    settings = team.desk.site.settings
    assert bodies_read_by_a_new_instance(settings, monkeypatch) == []
    change_the_schema(team, label="A remark")
    team.desk.ok("PUT", "/api/settings/style", {"text": "Be brief."})
    edit_a_page(team)
    assert bodies_read_by_a_new_instance(settings, monkeypatch) == ["version#docs#en#setup"]


def test_a_text_is_parsed_once_however_many_versions_have_it(team):
    site = team.desk.site
    edit_a_page(team)
    before = audit_site(site)

    with mock.patch("copydesk.seo.fact_finding.facts_of", side_effect=AssertionError):
        team.desk.publish("docs/setup", 2)
        team.desk.publish("docs/soon", 1)
        after = audit_site(site)

    assert before != after == with_nothing_kept(site)


def test_an_audit_that_begins_as_another_ends_leaves_the_garbage_collector_on(team):
    def is_off_but_not_for_long():
        gc.enable()  # as the other audit's thread does
        return False

    with mock.patch("gc.isenabled", is_off_but_not_for_long):
        audit_site(team.desk.site)

    assert gc.isenabled()


def test_the_command_replaces_a_damaged_snapshot(team, monkeypatch):
    site = team.desk.site
    (snapshot,) = (site.settings.data_dir / "snapshots").glob("facts-*")
    snapshot.write_bytes(snapshot.read_bytes().replace(b"/docs/setup/#steps", b"/docs/wrong/#steps"))
    result = CliRunner().invoke(
        commands, ["audit", "--json"], env={"COPYDESK_DATA_DIR": str(site.settings.data_dir)}
    )
    assert json.loads(result.stdout) == with_nothing_kept(site).to_json()
    assert bodies_read_by_a_new_instance(site.settings, monkeypatch) == []


def test_a_large_deployment_leaves_a_fresh_reading_to_its_publisher(team, monkeypatch):
    monkeypatch.setattr("copydesk.seo.kept_facts._MOST_READ_IN_A_HURRY", 3)
    site = team.desk.site
    ban_a_term(team)
    deployed = Site(site.settings.model_copy(update={"bucket": "unused"}))
    deployed.store = site.store  # whose folder stands in for the bucket
    with pytest.raises(Unavailable, match="Try again"):
        audit_site(deployed)
    assert not tick(site)
    assert audit_site(deployed) == with_nothing_kept(site)


def test_a_lost_heading_is_flagged_and_stops_nothing_while_the_site_is_read_afresh(team, monkeypatch):
    monkeypatch.setattr("copydesk.seo.kept_facts._MOST_READ_IN_A_HURRY", 3)
    desk = team.desk
    ban_a_term(team)
    monkeypatch.setattr(desk.site, "settings", desk.site.settings.model_copy(update={"bucket": "unused"}))
    assert desk.send("GET", "/api/audit").status_code == 503
    not_looked_up = "#steps becomes #stages. The links to it could not be looked up just now"

    card = desk.ok("POST", "/api/proposals/replace", {"find": "Steps", "replace": "Stages"})
    assert not_looked_up in str(card)
    review = desk.ok("POST", "/api/reviews", {"title": "Stages", "token": card["pending"]["token"]})
    path = f"/api/reviews/{review['id']}"
    assert not_looked_up in str(desk.ok("GET", f"{path}/documents"))
    desk.confirmed(desk.ok("POST", f"{path}/publish", {"revision": 1}))
    assert "## Stages" in desk.live("docs/setup")["body"]

    saved = desk.save("docs/setup", body="Words.\n", version=desk.read("docs/setup")["version"])
    assert "#stages. The links to it could not be looked up just now" in str(saved["flags"])


@pytest.mark.long
def test_other_code_does_not_read_these_facts(team, tmp_path):
    package = shutil.copytree(Path(copydesk.__file__).parent, tmp_path / "upgrade/copydesk")
    checks = package / "seo/checks.py"
    checks.write_text(checks.read_text().replace("has no alt text", "lacks its alt text"))
    variables = {
        "COPYDESK_DATA_DIR": str(team.desk.site.settings.data_dir),
        "PYTHONPATH": str(package.parent),
    }
    command = [sys.executable, "-m", "copydesk", "audit"]
    done = subprocess.run(
        command, env=os.environ | variables, cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert "lacks its alt text" in done.stdout


@pytest.mark.long
@pytest.mark.parametrize("name", ["letsencrypt", "jekyll", "hugo-learn"])
def test_kept_facts_give_a_real_site_the_same_report(open_desk, shared, monkeypatch, name):
    site = open_desk(embedded=True).site
    assert import_folder(site, shared / "sites" / name / "content").ok
    variables = {"COPYDESK_DATA_DIR": str(site.settings.data_dir)}
    command = [sys.executable, "-m", "copydesk", "audit", "--json"]
    fresh = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    assert bodies_read_by_a_new_instance(site.settings, monkeypatch) == []
    assert audit_site(site).to_json() == json.loads(fresh.stdout)
    assert audit_site(site) == with_nothing_kept(site)
