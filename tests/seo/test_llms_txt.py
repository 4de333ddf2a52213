import json

from llms_txt import parse_llms_file

from copydesk.content.document import Ref
from copydesk.content.fields import Collection
from copydesk.content.page import Page
from copydesk.files.addresses import SiteAddresses
from copydesk.seo.llms_txt import LlmsIndex, Wording
from copydesk.settings import SiteSettings
from copydesk.testing import call
from tests.seo.sites import COLLECTIONS
from tests.support.collections import field
from tests.support.desk import ref

SITE = "https://towpath.example"


def served(desk, **query):
    answer = desk.send("GET", "/llms.txt", role=None, **query)
    assert answer.headers["content-type"] == "text/plain; charset=utf-8"
    assert answer.text == desk.send("GET", "/api/seo/llms.txt", role=None, **query).text
    return answer.text


def listed(desk, **query):
    sections = parse_llms_file(served(desk, **query)).sections.values()
    return {link.url.removeprefix(SITE): link.desc for section in sections for link in section}


def regenerate(summary="A workshop.", **descriptions):
    described = [ref(f"pages/{slug}") | {"description": text} for slug, text in descriptions.items()]
    return call("regenerate_llms_txt", summary=summary, descriptions=described)


def test_an_empty_site_has_one_that_parses_with_the_assistant_off(open_desk):
    parsed = parse_llms_file(served(open_desk(ASSISTANT_ENABLED="false", SITE_DESCRIPTION="Bikes,\nmended.")))
    assert (parsed.title, parsed.summary, dict(parsed.sections)) == ("My site", "Bikes, mended.", {})


def test_it_lists_live_indexable_pages_and_follows_publishing_after_a_confirm(desk):
    desk.save("pages/beta", {"title": "A [beta]", "description": "One.\n## Two."}, live=True)
    desk.save("pages/old", live=True)
    desk.save("pages/draft")
    desk.save("pages/hidden", {"title": "H", "noindex": True}, live=True)
    desk.save("faq/q", {"question": "Why?"}, live=True)
    assert listed(desk) == {"/beta": "One. ## Two.", "/old": None}

    desk.confirmed(desk.chat(regenerate(old="The model's words.")).last)
    assert listed(desk)["/old"] == "The model's words."
    desk.ok("DELETE", "/api/content/pages/old")
    desk.publish("pages/draft", 1)
    desk.save("pages/beta", {"title": "B", "description": "New."}, version=2, live=True)
    assert listed(desk) == {"/beta": "New.", "/draft": None}
    assert parse_llms_file(served(desk)).summary == "A workshop."


def test_it_is_proposed_under_the_staged_policy_too(open_desk):
    desk = open_desk(embedded=True, ASSISTANT_WRITE_POLICY="staged")
    before = served(desk)
    assert desk.chat(regenerate()).statuses == ["pending"]
    assert served(desk) == before


def test_what_is_served_is_what_was_reviewed_and_only_after_an_admin_confirms(desk):
    desk.save("pages/a", live=True)
    desk.save("pages/draft")
    before = served(desk)
    activity = desk.chat(regenerate(a="Two\nlines.", draft="Never reviewed.")).last
    [change] = activity["changes"]
    assert (activity["pending"]["kind"], change["fields"], "ref" in change) == ("save_llms_txt", [], False)
    assert activity["rejected"][0]["path"] == "pages/draft (en)"
    assert desk.confirm(activity, role="editor", email="admin@example.com").status_code == 403
    assert served(desk) == before
    desk.confirmed(activity)
    assert served(desk) == change["body"]["after"]
    desk.publish("pages/draft", 1)
    assert "Never reviewed" not in served(desk)


def test_a_later_proposal_keeps_earlier_descriptions_and_can_be_undone(desk):
    desk.save("pages/a", live=True)
    desk.save("pages/b", live=True)
    stale = desk.chat(regenerate("A first try."), regenerate("Stale.")).last
    assert stale["summary"].count("will follow publishing") == 1
    desk.confirmed(desk.chat(regenerate(a="First.")).last)
    assert desk.confirm(stale).status_code == 409
    change_id = desk.confirmed(desk.chat(regenerate(b="Second.")).last)["changeId"]
    assert listed(desk) == {"/a": "First.", "/b": "Second."}
    desk.confirmed(desk.ok("POST", f"/api/changes/{change_id}/undo", {}))
    assert listed(desk) == {"/a": "First.", "/b": None}


def test_odd_names_cannot_break_its_shape(desk):
    desk.with_collections(
        {name: COLLECTIONS[name] | {"label": "All\n## pages"} for name in ("pages", "posts")}
    )
    desk.save("pages/café (new)", {"title": "x](https://elsewhere.example) \\"}, live=True)
    desk.save("posts/untitled", {}, live=True, locale="fr")
    desk.save("posts/untitled", {}, live=True)
    assert set(listed(desk)) == {"/caf%C3%A9%20%28new%29", "/blog/untitled"}
    assert set(listed(desk, locale="fr")) == {"/fr/blog/untitled"}


def test_a_pages_words_stay_text(desk):
    desk.save("pages/5% off", {"title": "<b>A", "description": "\x1b[See](/b) \\<i> 1 < 2"}, live=True)
    assert f"- [\\<b>A]({SITE}/5%25%20off): [See]\\(/b) \\\\\\<i> 1 < 2\n" in served(desk)


def test_a_page_is_described_as_a_search_result_would_show_it(desk):
    fields = [field("title"), field("description", "richtext"), field("summary"), field("robots")]
    fields += [field("redirect"), field("seo", "group", fields=[field("description")])]
    desk.with_collections({"shop": {"fields": fields}})
    for slug, values in {
        "rich": {"description": "<p>Fish &amp; <em>chips</em></p>"},
        "blank": {"description": "<p></p>", "summary": "Second best."},
        "meant": {"description": "<p>On the page.</p>", "seo": {"description": "For search."}},
        "unlisted": {"robots": "none"},
        "moved": {"redirect": "/shop/rich"},
    }.items():
        desk.save(f"shop/{slug}", values, live=True)
    assert listed(desk) == {
        "/shop/rich": "Fish & chips",
        "/shop/blank": "Second best.",
        "/shop/meant": "For search.",
    }


def test_an_outside_address_in_the_models_words_is_flagged(desk):
    desk.save("pages/a", live=True)
    flags = desk.chat(regenerate(a="See https://elsewhere.example/now")).last["flags"]
    assert flags[0]["kind"] == "new_destination"
    assert all("elsewhere.example" in flag["message"] for flag in flags)


def test_a_list_too_long_to_send_stops_and_says_what_it_leaves_out():
    pages = [Page(Ref("pages", f"p{number}", "en"), "T", '"語' * 500, True, None) for number in range(3_000)]
    collections = {"pages": Collection(name="pages", fields=[])}
    text = LlmsIndex(SiteSettings(), SiteAddresses(None, collections, "en"), pages, Wording()).text()
    (links,) = parse_llms_file(text).sections.values()
    assert 5_000_000 < len(json.dumps(text, ensure_ascii=False).encode()) < 6_000_000
    assert f"leaves out {3_000 - len(links)} pages" in text
