"""Seeded fuzzing of what parses outsiders' text: field paths, slugs, and both kinds of token."""

import base64
import copy
import json
import time
from contextlib import suppress
from pathlib import PurePosixPath

import jwt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.access import ROLES
from copydesk.content.fields import Collection
from copydesk.content.paths import with_paths_set
from copydesk.content.values import value_at
from copydesk.errors import BadRequest, Forbidden, Invalid, Unauthenticated
from copydesk.keyring import Keyring
from copydesk.store.items import name_of, ref_named
from copydesk.store.site import Site
from copydesk.testing import call
from copydesk.web.auth.tokens import issue_token, token_user
from copydesk.wire import dumps, same
from copydesk.writes.proposal import Proposal
from tests.support.collections import COLLECTIONS
from tests.support.desk import SECRET, ref, settings_for

KEYRING = Keyring(settings_for().auth)
FIELDS = Collection.parse("landing", COLLECTIONS["landing"]).fields
VALUES = {
    "title": "A title",
    "tags": ["a", "b"],
    "cta": {"label": "Go", "link": "/go"},
    "faq": [{"question": "Why?"}, {"question": "How?"}],
    "sections": [{"type": "hero", "id": "h", "headline": "Hello", "link": "/in"}],
}
STEMS = ["title", "tags", "tags.0", "cta", "faq", "faq.0", "faq.2", "links.0", "sections.0", "sections.1"]
NAMES = ["label", "link", "question", "type", "id", "headline", "text"]
ODDITIES = ["", " ", "0", "1", "2", "-1", "00", "+1", "1e0", "٠", "²", "9" * 5000, "__class__", "*", "\x00"]

paths = st.builds(
    lambda stem, rest: ".".join([stem, *rest]),
    st.sampled_from(STEMS + ODDITIES[:3]),
    st.lists(st.sampled_from(NAMES + ODDITIES), max_size=2),
)
json_values = st.recursive(
    st.sampled_from([None, True, 0, 1.5, "", "note", "hero", "admin", 10**30]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=2),
    max_leaves=4,
)
splices = st.tuples(st.floats(0, 1), st.integers(0, 3), st.text("aA0._-=+/ \n\x00é", max_size=3))


def spliced(token, splice):
    where, removed, added = splice
    start = int(where * len(token))
    return token[:start] + added + token[start + removed :]


@given(paths, json_values.filter(lambda value: value is not None))
def test_a_path_is_either_written_exactly_or_rejected_whole(path, value):
    before = copy.deepcopy(VALUES)

    after, _, rejected = with_paths_set(FIELDS, before, {path: value})

    untouched = VALUES.keys() - {path.partition(".")[0]}
    assert before == VALUES
    assert all(after[name] == VALUES[name] for name in untouched)
    assert after == VALUES if rejected else same(value_at(after, path), value)


def test_no_writes_of_a_model_crash_a_tool_or_set_a_closed_value(open_desk):
    desk = open_desk(embedded=True).with_collections()
    closed = {("cta", "/go"), ("h", "/in")}

    @settings(max_examples=30)
    @given(st.dictionaries(paths, json_values, min_size=1, max_size=4))
    def check(writes):
        name = f"landing/{time.time_ns()}"
        desk.save(name, VALUES)

        activity = desk.chat(call("update_draft", **ref(name), basedOnVersion=1, fields=writes)).last
        if activity["status"] == "pending":
            desk.confirmed(activity)

        fields = desk.read(name)["fields"]
        holders = [
            fields.get("cta", {}) | {"id": "cta"},
            *fields.get("sections", []),
            *fields.get("links", []),
        ]
        assert "reason of its own" not in activity["summary"]
        assert {(each.get("id"), each["link"]) for each in holders if each.get("link")} <= closed
        assert fields["cta"]["link"] == "/go"

    check()


@given(
    st.text("ab_-#/é\n", max_size=4),
    st.text("a./\\#? \n\x00%é\u0301\u2028\ud800語", max_size=8),
    st.none() | st.text("enUS-#\n", max_size=5),
)
def test_an_address_is_refused_or_is_safe_as_a_key_and_as_a_file(collection, slug, locale):
    site = Site(settings_for(), table=object())
    with suppress(Invalid):
        address = site.ref(collection, slug, locale)

        assert ref_named(name_of(address).encode().decode()) == address == site.ref(*address)
        assert PurePosixPath("/site", address.slug).parts == ("/", "site", *address.slug.split("/"))
        assert ".." not in address.slug.split("/")
        assert "\n" not in "".join(address)


PROPOSAL = Proposal(id="1", user_id="u", source="ai", role="editor", title="A title", expires=1, targets=())


@given(splices)
def test_a_proposal_token_has_one_spelling(splice):
    token = PROPOSAL.signed(b"key")
    if (changed := spliced(token, splice)) == token:
        assert Proposal.verified(changed, [b"key"]) == PROPOSAL
    else:
        with pytest.raises(BadRequest):
            Proposal.verified(changed, [b"key"])


@given(splices)
def test_a_changed_access_token_is_refused_or_says_what_it_said(splice):
    token = issue_token(KEYRING, "viewer@example.com", "viewer")
    with suppress(Unauthenticated):
        assert token_user(KEYRING, spliced(token, splice)) == token_user(KEYRING, token)


@given(st.dictionaries(st.sampled_from(["alg", "kid", "typ", "crit", "b64"]), json_values | st.just("none")))
def test_no_header_lets_an_unsigned_access_token_in(header):
    claims = {"sub": "a", "roles": ["admin"], "exp": int(time.time()) + 60}
    parts = (base64.urlsafe_b64encode(dumps(part).encode()).decode().rstrip("=") for part in (header, claims))
    with pytest.raises(Unauthenticated):
        token_user(KEYRING, ".".join(parts) + ".")


@given(
    st.dictionaries(
        st.sampled_from(["sub", "email", "roles", "exp", "nbf", "iat", "aud"]),
        json_values | st.sampled_from(["\ud800", "a\nb", float("inf"), float("nan")]),
        max_size=2,
    )
)
def test_signed_claims_of_any_shape_give_a_user_or_a_refusal(odd):
    claims = {"sub": "a", "roles": ["viewer"], "exp": int(time.time()) + 60} | odd
    with suppress(Unauthenticated, Forbidden):
        user = token_user(KEYRING, jwt.PyJWS().encode(json.dumps(claims).encode(), SECRET, "HS256"))

        assert (user.id + user.email).isprintable()
        assert user.role in ROLES
        assert user.role in claims["roles"]
