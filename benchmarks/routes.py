"""Each route that can grow with the site, at 50,000 documents, as a share of Lambda's nearest limit"""

import json
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from benchmarks import large_site, pages
from benchmarks.figures import Figure
from benchmarks.instances import CountingTable, Run, as_new_instance
from benchmarks.large_site import BRAND, BRANDED, DOCUMENTS, LOCALES, SOURCES, TRANSLATED
from copydesk import publisher
from copydesk.operations.sync import sync
from copydesk.providers.base import Call
from copydesk.settings import Settings
from copydesk.store.site import Site
from copydesk.testing import call
from copydesk.wire import Json, JsonObject
from tests.mcp.agent import Agent, new_token
from tests.support.desk import Desk, ref, settings_for
from tests.support.gitea import GiteaRepository, running_gitea
from tests.support.hugo import forge_program

REQUEST_SEC = 60
PUBLISHER_SEC = 900
MEGABYTES = 1_024
ANSWER_BYTES = 6_000_000
PAGE = f"pages/{pages.slug(50)}"
REVIEWER = "reviewer@example.com"

# The routes whose work is the same on a site of any size, by what bounds it.
INDEPENDENT = {
    "settings, schemas or the signed-in user": """
        GET /api/capabilities, GET /api/me, GET /api/site, GET /api/schema/{collection}, GET /api/publisher,
        GET /api/settings/style, PUT /api/settings/style, GET /api/settings/glossary,
        PUT /api/settings/glossary, GET /api/settings/usage, GET /api/settings/llm, PUT /api/settings/llm,
        DELETE /api/settings/llm, POST /api/settings/llm/test, GET /api/settings/webhook,
        PUT /api/settings/webhook, DELETE /api/settings/webhook, POST /api/settings/webhook/test,
        GET /api/agents, POST /api/agents, DELETE /api/agents/{agent_id}, GET /api/images/pass,
        GET /api/assistant, POST /api/assistant/stop, POST /api/assistant/chat/wake,
        GET /.well-known/oauth-protected-resource/mcp
    """,
    "one document": """
        GET /api/versions/{collection}/{slug}, GET /api/diff/{collection}/{slug},
        GET /api/locks/{collection}/{slug}, PUT /api/locks/{collection}/{slug},
        DELETE /api/locks/{collection}/{slug}, POST /api/merge/{collection}/{slug}, POST /api/merge
    """,
    "one review's record or comments": """
        GET /api/reviews/{review_id}/comments, POST /api/reviews/{review_id}/comments,
        DELETE /api/reviews/{review_id}/schedule, DELETE /api/reviews/{review_id}
    """,
    "one page of jobs, or the 2,000 documents of one": """
        GET /api/jobs, GET /api/jobs/{job_id}, GET /api/jobs/{job_id}/documents,
        POST /api/jobs/{job_id}/cancel, POST /api/jobs/{job_id}/resume
    """,
    "a note for the publisher, which does the work": """
        POST /api/sync, POST /api/sync/webhook, GET /api/settings/git, PUT /api/settings/git,
        DELETE /api/settings/git, POST /api/settings/git/test, POST /api/settings/git/connect,
        DELETE /api/settings/git/candidate, PATCH /api/settings/git/files,
        POST /api/settings/git/webhook-secret
    """,
}


class Answer(NamedTuple):
    status: int
    text: str


@dataclass
class Asker:
    """Asks each request of a new instance, and keeps its figure."""

    settings: Settings
    figures: list[Figure] = field(default_factory=list)
    asked: set[str] = field(default_factory=set)

    def ask(self, name: str, request: str, body: Json = None, status: int = 200, **query: object) -> Json:
        method, path = request.split()
        answer = self._answer(name, request, partial(_send, method, path, body, query))
        assert answer.status == status, f"{name}: {answer.text[:500]}"
        return json.loads(answer.text) if answer.text.startswith("{") else answer.text

    def confirm(self, name: str, card: JsonObject, path: str = "/api/proposals/confirm") -> str:
        """Asks until nothing remains, and answers the change's id."""
        while (done := self.ask(name, f"POST {path}", {"token": card["pending"]["token"]})).get("remaining"):
            pass
        assert done["ok"], name
        return done["changeId"]

    def chat(self, tool: str, **arguments: Json) -> None:
        self._answer(f"chat: {tool}", "POST /api/assistant/chat", partial(_chat, call(tool, **arguments)))

    def as_agent(self, tool: str, **arguments: Json) -> None:
        self._answer(f"MCP: {tool}", "POST /mcp", partial(_call_as_agent, call(tool, **arguments)))

    def publisher(self, name: str, work: Callable[[Settings, CountingTable], None]) -> None:
        self.figures.append(
            _figure(f"publisher: {name}", as_new_instance(self.settings, work), PUBLISHER_SEC)
        )

    def _answer(self, name: str, request: str, work: Callable[[Settings, CountingTable], Answer]) -> Answer:
        run = as_new_instance(self.settings, work)
        # Lambda's envelope holds the answer as a JSON string.
        size = len(json.dumps(run.result.text, ensure_ascii=False).encode())
        self.figures.append(_figure(name, run, REQUEST_SEC, size))
        self.asked.add(request)
        return run.result


def measure() -> Iterator[Figure]:
    with running_gitea(forge_program("gitea")) as gitea, tempfile.TemporaryDirectory() as folder:
        repository = gitea.repository()
        repository.start_with_many(large_site.files())
        asker = Asker(site_settings(folder, repository))
        yield from first_sync(asker)
        parts = (lists, search_and_audit, translations, one_page, tools, review, whole_collections)
        for part in (*parts, partial(later_syncs, repository=repository)):
            asker.figures.clear()
            part(asker)
            yield from asker.figures
        unasked = _unaccounted_for(asker)
    yield Figure(
        "routes neither asked nor listed as independent", len(unasked), "", 0, note=", ".join(unasked)
    )


def site_settings(folder: str, repository: GiteaRepository) -> Settings:
    return settings_for(
        DATA_DIR=folder,
        MCP_ENABLED="true",
        GIT_URL=repository.url,
        GIT_TOKEN=repository.token,
        GIT_FOLDER="content",
        GIT_LLMS_TXT_FILE="static/llms.txt",
        GIT_JSON_LD_FILE="data/json_ld.json",
    )


def first_sync(asker: Asker) -> Iterator[Figure]:
    """This is what builds the site."""
    asker.publisher("the first sync's first run", _tick)
    yield asker.figures[-1]
    rest = as_new_instance(asker.settings, _sync_until_settled)
    note = f"{rest.seconds_on_lambda:,.0f} s on Lambda, over many runs"
    yield Figure(
        "the rest of it in one process, peak memory", rest.peak_megabytes, "MB", MEGABYTES, note=note
    )
    asker.publisher("the snapshots after it", _tick)
    yield asker.figures[-1]


def lists(asker: Asker) -> None:
    ask = asker.ask
    last_page = {"offset": DOCUMENTS - 1_000, "limit": 1_000}
    ask("collections", "GET /api/collections")
    assert len(ask("a list's last page", "GET /api/content/pages", **last_page)["items"]) == 998
    ask("the same by date", "GET /api/content/pages", sort="-date", **last_page)
    ask("a list's first page by title", "GET /api/content/pages", sort="title")
    assert ask("llms.txt", "GET /llms.txt").count("\n- [") > 30_000
    ask("llms.txt of one locale", "GET /api/seo/llms.txt", locale="de")
    assert ask("the sync's status", "GET /api/sync")["settled"]


def search_and_audit(asker: Asker) -> None:
    ask = asker.ask
    assert ask("search", "GET /api/search", q="te ta")["hasMore"]
    assert not ask("a search that reads the whole table", "GET /api/search", q="mark0 mark1")["items"]
    assert ask("audit", "GET /api/audit", live=True)["checked"] == DOCUMENTS
    ask("link candidates", "GET /api/links/candidates", q="page")
    ask("spelling a link", "POST /api/links/spell", {"source": ref(PAGE), "target": ref("people/ada")})
    links = {"source": ref(PAGE), "links": ["/page-00001/", "/nowhere/"]}
    assert len(ask("checking links", "POST /api/links/check", links)["dead"]) == 1
    ask("images", "GET /api/images")


def translations(asker: Asker) -> None:
    ask = asker.ask
    table = ask("the translation table, first time", "GET /api/translations/table")
    assert (table["total"], len(table["locales"])) == (len(SOURCES) + 2, len(LOCALES))
    ask("its last 1,000 rows", "GET /api/translations/table", offset=len(SOURCES) - 1_000, limit=1_000)
    ask("missing translations, far down", "GET /api/translations", state="missing", offset=1_000_000)
    ask("one page's translations", "GET /api/translations", collection="pages", slug=pages.slug(50))
    seen = [ref(f"pages/{pages.slug(number)}", locale) for number in TRANSLATED for locale in LOCALES]
    ask("marking 2,000 as current", "POST /api/translations/current", {"documents": seen[:2_000]})
    everything = {"kind": "translate", "states": ["missing", "stub"]}
    ask("refusing to translate all that is missing", "POST /api/jobs", everything, status=413)
    ask("looking for pages to describe", "POST /api/jobs", {"kind": "describe"})


def one_page(asker: Asker) -> None:
    ask = asker.ask
    name = f"pages/{pages.slug(7)}"
    version = ask("reading a page", f"GET /api/content/{name}")["version"]
    ask("reading it live", f"GET /api/live/{name}")
    without_headings = {"body": "Short.\n", "basedOnVersion": version}
    saved = ask("saving it without its headings", f"PUT /api/content/{name}", without_headings)
    ask("publishing it", f"PUT /api/live/{name}", {"basedOnVersion": saved["version"]})
    ask("unpublishing it", f"DELETE /api/live/{name}")
    move = {**ref(f"pages/{pages.slug(8)}"), "to": "moved"}
    card = ask("proposing a move", "POST /api/proposals/move", move)
    asker.confirm("confirming it", card, "/api/assistant/confirm")


def tools(asker: Asker) -> None:
    asker.chat("list_collections")
    asker.chat("list_documents", collection="pages", offset=len(SOURCES))
    asker.chat("regenerate_llms_txt", summary="A large site.")
    asker.as_agent("list_translations", state="stale")
    asker.as_agent("audit_site")


def review(asker: Asker) -> None:
    """A replacement in as many documents as a review holds, from its proposal to its undo."""
    ask = asker.ask
    card = ask("replacing in 2,000", "POST /api/proposals/replace", {"find": BRAND, "replace": "Southwind"})
    token = {"token": card["pending"]["token"]}
    ask("its preview's last page", "POST /api/proposals/preview", token | {"offset": 1_950})
    ask("renewing it", "POST /api/proposals/renew", token)
    kept = ask("keeping it as a review", "POST /api/reviews", token | {"title": "A new name"})
    path = f"/api/reviews/{kept['id']}"
    ask("the list of reviews", "GET /api/reviews")
    ask("the review", f"GET {path}")
    assert len(ask("200 of its documents", f"GET {path}/documents", offset=1_800, limit=200)["items"]) == 200
    skip = [ref(f"pages/{pages.slug(BRANDED[-1])}")]
    ask("leaving one out", f"PATCH {path}", {"revision": kept["revision"], "skip": skip})
    text = ask("one page's texts", f"GET {path}/texts", **ref(PAGE))["texts"][0]
    texts = [{"path": text["path"], "before": text["text"], "after": "Corrected"}]
    corrected = ask("correcting it", f"POST {path}/correct", {"ref": ref(PAGE), "texts": texts})
    revision = {"revision": corrected["revision"]}
    no_conflict = revision | {"ref": ref(PAGE), "choices": {}}
    ask("looking for a conflict to resolve", f"POST {path}/resolve", no_conflict, status=422)
    ask("approving", f"POST {path}/approve", revision, email=REVIEWER)
    change = asker.confirm("confirming that", ask("proposing to publish", f"POST {path}/publish", revision))
    asker.publisher("pushing those 2,000", _sync_until_settled)
    asker.publisher("the snapshots after that", _tick)
    ask("the list of changes", "GET /api/changes", limit=1_000)
    ask("that change", f"GET /api/changes/{change}")
    ask("proposing its undo", f"POST /api/changes/{change}/undo")
    stale = ask("update all stale", "POST /api/jobs", {"kind": "translate", "states": ["stale"]})
    assert stale["estimate"]["documents"] >= 1_800
    card = ask(
        "replacing in the drafts", "POST /api/proposals/replace", {"find": "Southwind", "replace": BRAND}
    )
    change = asker.confirm("confirming that", card)
    ask("proposing to publish that change", f"POST /api/changes/{change}/publish")
    drafts = [ref(f"pages/{pages.slug(number)}") for number in BRANDED]
    ask("a review of 2,000 whole drafts", "POST /api/reviews", {"title": "Drafts", "documents": drafts})
    ask("proposing to unpublish them", "POST /api/proposals/unpublish", {"documents": drafts})
    ask("proposing to delete them", "POST /api/proposals/delete", {"documents": drafts})


def whole_collections(asker: Asker) -> None:
    """Every page gets a Schema.org type and a reference. Then something that it may refer to is deleted."""
    ask = asker.ask
    with Desk(asker.settings) as desk:
        fields = desk.ok("GET", "/api/schema/pages")["fields"]
    author = {"name": "author", "type": "reference", "collection": "people"}
    others = [each for each in fields if each["name"] != "author"]
    definition = {"fields": [*others, author], "schemaType": "Article"}
    proposed = {"collection": "pages", "definition": definition}
    ask("proposing to retype a field", "POST /api/proposals/schema", proposed)
    assert ask("saving that schema", "PUT /api/schema/pages", definition)["impact"][0]["documents"] > 49_000
    ask("deleting what pages may refer to", "DELETE /api/content/people/nobody")
    ask("refusing to delete a full collection", "DELETE /api/schema/pages", status=409)


def later_syncs(asker: Asker, repository: GiteaRepository) -> None:
    with Desk(asker.settings) as desk:
        desk.save("pages/added", {"title": "Added"}, "A new page.\n", live=True)
    repository.edit(large_site.path(9_000), pages.mark(9_000), "pushed")
    asker.publisher("a new page out, an edit in, and all JSON-LD", _sync_until_settled)
    assert "A new page." in repository.read("content/added.md")
    assert len(json.loads(repository.read("data/json_ld.json"))) > 49_000


def _figure(name: str, run: Run, most_sec: int, answer_bytes: int = 0) -> Figure:
    shares = (run.seconds_on_lambda / most_sec, run.peak_megabytes / MEGABYTES, answer_bytes / ANSWER_BYTES)
    note = (
        f"{run.seconds_on_lambda:.1f} s from {run.cpu_sec:.1f} s of CPU and {run.requests:,} requests, "
        f"{run.peak_megabytes:,.0f} MB, answer {answer_bytes / 1000:,.0f} KB"
    )
    return Figure(name, round(100 * max(shares)), "%", at_most=100, note=note)


def _unaccounted_for(asker: Asker) -> list[str]:
    with Desk(asker.settings) as desk:
        paths = desk.ok("GET", "/api/openapi.json")["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    independent = {route.strip() for listed in INDEPENDENT.values() for route in listed.split(",")}
    patterns = {route: re.sub(r"\{\w+\}", "[^/]+", route) for route in routes - independent}
    return sorted(
        route
        for route, pattern in patterns.items()
        if not any(re.fullmatch(pattern, request) for request in asker.asked)
    )


def _send(
    method: str, path: str, body: Json, query: JsonObject, settings: Settings, table: CountingTable
) -> Answer:
    with Desk(settings, table) as desk:
        answer = desk.send(method, path, body, **query)
    return Answer(answer.status_code, answer.text)


def _chat(wanted: Call, settings: Settings, table: CountingTable) -> Answer:
    with Desk(settings, table) as desk:
        answer = desk.chat(wanted)
    assert answer.statuses in (["done"], ["pending"]), answer.activities
    return Answer(200, json.dumps(answer.events))


def _call_as_agent(wanted: Call, settings: Settings, table: CountingTable) -> Answer:
    with Desk(settings, table) as desk:
        result = Agent(desk.http, new_token(desk)).attempt(wanted)
    assert not result.get("isError"), result
    return Answer(200, json.dumps(result))


def _tick(settings: Settings, table: CountingTable) -> None:
    site = Site(settings, table)
    assert publisher.tick(site) == {}
    assert site.store.git.state().error is None, site.store.git.state().error


def _sync_until_settled(settings: Settings, table: CountingTable) -> None:
    """With no deadline, so what would take several runs is counted as one."""
    site = Site(settings, table)
    sync(site)
    while not site.store.git.state().settled:
        sync(site)
