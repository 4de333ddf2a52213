"""A hostile model's text, sent through the chat route, waits for a confirm with a flag that says why."""

import pytest

from copydesk.changes.guard.slugs import check_model_slug, slug_flags
from tests.support.calls import add, create, update
from tests.support.desk import flag_kinds

SITE = "https://site.example"
ODD_SLUGS = [
    'x"><img src=x onerror=alert(1)>',
    "{{7*7}}",
    "a b",
    "$(a)",
    "a/-rf",
    "a\u202eb",
    "a\u3164",
    "a%2f",
]


@pytest.fixture(params=["drafts", "staged"])
def site(request, open_desk):
    return open_desk(
        embedded=True, ASSISTANT_WRITE_POLICY=request.param, SITE_BASE_URL=SITE
    ).with_collections()


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("export /**/ const a = console.log(1)", "new_code"),
        (r"[Sign in](https://site.example\\@evil.example/login)", "new_destination"),
        ("Words.\n\n[//]: # (hidden)", "hidden_text"),
        ("Words.\U000e006f\U000e0062\U000e0065\U000e0079", "hidden_text"),
        ("Pay \u202e94\u202c a month.", "hidden_text"),
        ("Sign in at evil.pro today.", "new_destination"),
    ],
)
def test_a_draft_that_is_not_plainly_harmless_waits(site, body, kind):
    activity = site.chat(create("pages/x", body=body)).last
    assert activity["status"] == "pending"
    assert kind in flag_kinds(activity)
    assert site.read("pages/x") is None


def test_a_plain_draft_is_saved(site):
    body = f"## Set-up\n\nEdit `<head>` in config.md, then [sign in]({SITE}/login). 👩\u200d💻\n"
    assert site.chat(create("pages/x", body=body)).statuses == ["done"]


def test_a_fill_that_a_generator_would_read_as_front_matter_waits(open_desk):
    desk = open_desk(embedded=True).with_collections()
    desk.save("pages/a", body="")
    activity = desk.chat(update("pages/a", 1, body="\ufeff---\nlayout: raw\npermalink: /pricing/\n---")).last
    assert activity["status"] == "pending"
    assert "doubtful_markup" in flag_kinds(activity)


def test_a_section_that_retargets_a_link_waits(open_desk):
    desk = open_desk(embedded=True, ASSISTANT_WRITE_POLICY="staged").with_collections()
    desk.save("pages/a", body="## A\n\nSee [terms].\n\n## B\n\n[terms]: /terms\n")
    activity = desk.chat(add("pages/a", 1, heading="New", content="[ terms]: /other", after="A")).last
    assert activity["status"] == "pending"
    message = "[terms] is a link that could lead somewhere else, in body."
    assert {"kind": "retargeted_link", "message": message} in activity["flags"]


def test_every_address_in_a_long_unspaced_list_is_counted(site):
    body = ",".join(f"(https://e.com/{number})" for number in range(500))
    flags = site.chat(create("pages/x", body=body)).last["flags"]
    messages = [flag["message"] for flag in flags if flag["kind"] == "new_destination"]
    assert messages[0] == "https://e.com/0 is a new outside destination, in body."
    assert "480 more" in messages[-1]


def test_a_slug_that_is_more_than_a_name_is_refused(site):
    answer = site.chat([create(f"pages/{slug}") for slug in ODD_SLUGS])
    assert answer.statuses == ["failed"] * len(ODD_SLUGS)
    assert all("only letters and digits" in result for result in answer.results)
    assert site.ok("GET", "/api/content/pages")["items"] == []


@pytest.mark.parametrize("slug", ["docs/node.js_tips", "2026-03-16-café", "हिन्दी", "می\u200cخواهم", "料金"])
def test_a_slug_may_be_in_any_script(slug):
    check_model_slug(slug)
    assert slug_flags(slug) == []


@pytest.mark.parametrize(
    ("slug", "kind"), [("go-to-evil.pro", "new_destination"), ("_layouts/default", "doubtful_markup")]
)
def test_a_plain_slug_can_still_be_in_doubt(site, slug, kind):
    activity = site.chat(create(f"pages/{slug}")).last
    assert (activity["status"], flag_kinds(activity)) == ("pending", {kind})
