"""llms.txt and the audit. Neither needs a model, so both are there with the assistant off."""

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse

from copydesk.content.document import LLMS_TXT
from copydesk.seo.findings import Check
from copydesk.seo.llms_txt import LlmsIndex, Wording
from copydesk.web.dependencies import TheSite, Viewer
from copydesk.wire import JsonObject
from copydesk.writes.review import within_bytes

# A Lambda function's answer is at most 6 MB, with every quotation mark escaped once more.
_FINDINGS_BYTES = 4_000_000

router = APIRouter(tags=["seo"])


@router.get("/llms.txt", response_class=PlainTextResponse)
@router.get("/api/seo/llms.txt", response_class=PlainTextResponse)
def llms_txt(request: Request, site: TheSite) -> str:
    """The live, indexable pages. Anyone may read it."""
    store, state = site.store, request.app.state
    wording = Wording.of(store.live.get(LLMS_TXT))
    listing = LlmsIndex(site.settings.site, store.schemas.all(), store.live.pages(), wording)
    last: tuple[LlmsIndex, str] | None = getattr(state, "llms_txt", None)
    if last is None or last[0] != listing:
        last = state.llms_txt = (listing, listing.text())
    return last[1]


@router.get("/api/audit")
def audit(
    _: Viewer,
    site: TheSite,
    collection: str | None = None,
    locale: str | None = None,
    check: Check | None = None,
) -> JsonObject:
    """What is wrong across the site, worst first."""
    from copydesk.seo.audit import audit_site  # late, for the cold start's sake

    report = audit_site(site, collection, locale, check).to_json()
    shown = within_bytes(report["findings"], _FINDINGS_BYTES)
    return report | {"findings": shown, "omitted": len(report["findings"]) - len(shown)}
