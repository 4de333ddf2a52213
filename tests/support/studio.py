"""Studio in a browser, with its three functions on three host names, as on AWS."""

import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import anyio
from playwright.sync_api import Route, expect

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.app import app_for
from copydesk.demo.sample import add_sample
from copydesk.store.site import Site
from copydesk.testing import ScriptedProvider, access_token
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Edit, Replace
from copydesk.writes.planner import Planner
from tests.support.desk import Desk, settings_for

FUNCTIONS = {"studio.localhost": "api", "chat.localhost": "chat", "confirm.localhost": "confirm"}
DESK, PHONE = {"width": 1360, "height": 900}, {"width": 375, "height": 740}
SILENCE = object()
PATIENCE_MS = 20_000
# Firefox does not tell its driver of a breach of the Content-Security-Policy.
_LOG_BREACHES = """addEventListener("securitypolicyviolation", (breach) => {
    console.error(`Breach of ${breach.violatedDirective} at ${breach.sourceFile}:${breach.lineNumber}`);
})"""


class Hosts:
    """One server for every test. It hands each request to the function that its host name stands for."""

    def __init__(self):
        self.apps = {}
        self.strays = []

    async def __call__(self, scope, receive, send):
        host = dict(scope["headers"])[b"host"].decode().partition(":")[0]
        if host not in FUNCTIONS:
            self.strays.append(host + scope["path"])

        async def as_on_lambda():
            """A function is never told that its client has gone."""
            message = await receive()
            return await anyio.sleep_forever() if message["type"] == "http.disconnect" else message

        await self.apps[FUNCTIONS.get(host, "api")](
            scope, as_on_lambda if host == "chat.localhost" else receive, send
        )


class Model(ScriptedProvider):
    """With `SILENCE` as a turn it begins an answer, and says no more until it is cancelled."""

    def __init__(self, name="scripted"):
        super().__init__(name=name)
        self.cancelled = threading.Event()

    async def reply(self, request, config):
        if self.turns[:1] != [SILENCE]:
            async for piece in super().reply(request, config):
                yield piece
            return
        self.turns.pop(0)
        try:
            yield "Let me think"
            await anyio.sleep_forever()
        finally:
            self.cancelled.set()


class Stage(Desk):
    """The sample site. `Desk`'s methods reach it without the browser. `models` lists a site's providers."""

    def __init__(self, pages, hosts, port, models=None, **variables):
        urls = {
            "URLS_CHAT": f"http://chat.localhost:{port}/api/assistant/chat",
            "URLS_CONFIRM": f"http://confirm.localhost:{port}/api/proposals/confirm",
        }
        super().__init__(settings_for(**urls | variables))
        if not self.site.store.schemas.all():  # a second stage on one store is a restart
            add_sample(self.site)
        self.model = Model()
        models = models(self.site) if models else [self.model]
        site = Site(self.site.settings, self.site.store.table)
        hosts.apps = {name: app_for(site, function=name, providers=models) for name in FUNCTIONS.values()}
        hosts.strays.clear()
        self.origin = f"http://studio.localhost:{port}"
        self.address = f"{self.origin}/studio/"
        self.pages, self.hosts, self.tabs = pages, hosts, []

    def with_jobs(self):
        """Has the browser and the test's own requests share one model, and one set of threads for jobs."""
        staged = self.hosts.apps["api"].state.services.site
        self.app.state.services = app_for(staged, providers=[self.model]).state.services
        return self

    def add_pages(self, count, body):
        planner, content = (
            Planner(self.site, Actor(LOCAL_ADMIN)),
            Replace(fields={"title": "A page"}, body=body),
        )
        refs = [self.site.ref("pages", f"page-{number:03}") for number in range(count)]
        plans = [planner.plan(Edit(ref=ref, based_on=0, steps=(content,))) for ref in refs]
        commit_edits(self.site, Actor(LOCAL_ADMIN), [plan.edit for plan in plans], "Added pages")

    def token(self, role, email=None):
        return access_token(self.site.settings, role, email)

    def open(self, screen="", *, role="editor", email=None, viewport=DESK, scheme="light"):
        """A browser profile of its own, signed in by link unless `role` is None."""
        page = self.pages.take()
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        self.tabs.append(tab := Tab(page, self.model))
        page.goto(self.address + (f"#token={self.token(role, email)}" if role else ""))
        if role:
            expect(tab.heading).to_have_text("Pages")
        return tab.go(screen) if screen else tab

    def open_beside(self, tab, screen):
        """Another tab of the same browser profile. Its faults count as the first one's."""
        beside = Tab(tab.page.context.new_page(), self.model)
        beside.faults = tab.faults
        beside.page.goto(f"{self.address}#/{screen}")
        return beside

    def close(self):
        for tab in self.tabs:
            for event, listener in tab.listeners.items():
                tab.page.remove_listener(event, listener)
            self.pages.give_back(tab.page, f"{self.origin}/api/health")


class Pages:
    """Starting a browser profile costs more than most tests do, so each is wiped and used again."""

    def __init__(self, browser, permissions=None):
        self._browser = browser
        self._permissions = permissions
        self._idle = []

    def take(self):
        if self._idle:
            return self._idle.pop()
        context = self._browser.new_context(permissions=self._permissions)
        context.add_init_script(_LOG_BREACHES)
        context.set_default_timeout(PATIENCE_MS)
        return context.new_page()

    def give_back(self, page, blank):
        page, *others = page.context.pages or [page.context.new_page()]
        for other in others:
            other.close()
        page.goto(blank)
        # While any request is intercepted, one that a page sends as it goes may be lost.
        page.unroute_all()
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
        self._idle.append(page)


class Tab:
    def __init__(self, page, model):
        self.page, self.model = page, model
        self.faults, self.requests = [], []
        self.listeners = {
            "pageerror": lambda error: self.faults.append(error.stack),
            "console": self._note,
            "request": lambda request: self.requests.append(request),
        }
        for event, listener in self.listeners.items():
            page.on(event, listener)
        self.main = page.get_by_role("main")
        self.heading = page.get_by_role("heading", level=1)
        self.panel = page.get_by_role("complementary", name="Assistant")
        self.dialog = page.get_by_role("dialog")
        self.reply = self.panel.get_by_role("article").last

    def _note(self, message):
        # The browser also logs each answer that is not a success. Those are the tests' to judge.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def go(self, screen):
        self.page.evaluate("screen => { location.hash = screen }", f"#/{screen}")
        return self

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def intercept_once(self, pattern, handle):
        """Playwright's `times=1` then switches interception off, and a request made meanwhile can fail."""
        handlers = iter([handle])
        self.page.route(pattern, lambda route: next(handlers, Route.fallback)(route))

    def press(self, name, within=None):
        self.button(name, within).click()

    def send(self, question, *turns):
        self.model.turns[:] = turns
        self.field("Message").fill(question)
        self.field("Message").press("Enter")
        expect(self.reply).to_contain_text(question)

    def ask(self, question, *turns):
        """The model plays `turns`, then says "Done."."""
        self.send(question, *turns, "Done.")
        expect(self.reply).to_have_attribute("aria-busy", "false")

    def save(self):
        self.press("Save")
        expect(self.main).not_to_contain_text("Not saved")

    def sent_to(self, path, method="POST"):
        return [each for each in self.requests if urlsplit(each.url).path == path and each.method == method]


@contextmanager
def offline(tab):
    tab.page.context.set_offline(True)
    try:
        yield
    finally:
        tab.page.context.set_offline(False)


@contextmanager
def answers_held_back(tab, pattern, method):
    """The server gets each such request at once, and the tab gets its answer when the block ends.

    It gives a function that waits for the first request.
    """
    holding = """([pattern, method]) => {
        const send = window.fetch;
        const { promise, resolve } = Promise.withResolvers();
        window.heldBack = { count: 0, end: () => resolve((window.fetch = send) && null) };
        window.fetch = async (url, options) => {
            const answer = await send(url, options);
            if (!url.includes(pattern) || options.method !== method) return answer;
            window.heldBack.count += 1;
            return promise.then(() => answer);
        };
    }"""
    tab.page.evaluate(holding, [pattern, method])
    yield lambda: wait_until(tab, "() => window.heldBack.count > 0")
    tab.page.evaluate("window.heldBack.end()")


def wait_until(tab, condition):
    """Playwright's own `wait_for_function` evaluates a string, which Studio's policy forbids."""
    waiting = f"""async (patience) => {{
        const end = Date.now() + patience;
        while (!(await ({condition})()) && Date.now() < end) await new Promise((go) => setTimeout(go, 20));
        return ({condition})();
    }}"""
    assert tab.page.evaluate(waiting, PATIENCE_MS), condition


@contextmanager
def in_time_zone(page, zone):
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setTimezoneOverride", {"timezoneId": zone})
    try:
        yield
    finally:
        session.send("Emulation.setTimezoneOverride", {"timezoneId": ""})
        session.detach()
