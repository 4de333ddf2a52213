"""llms.txt and the audit. Neither needs a model, so both are there with the assistant off."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from copydesk.operations.read_llms_txt import LlmsTxtReader
from copydesk.seo.findings import AuditCheck, AuditReport
from copydesk.web.dependencies import TheSite, Viewer
from copydesk.wire import MAX_ANSWER_BYTES, as_many_as_fit

_FINDINGS_BYTES = MAX_ANSWER_BYTES
_LLMS_TXT = LlmsTxtReader()

router = APIRouter(tags=["seo"])


class ShownAudit(AuditReport):
    """`omitted` counts the findings that did not fit in one answer. Narrow the audit to see them."""

    omitted: int


@router.get("/llms.txt", response_class=PlainTextResponse)
@router.get("/api/seo/llms.txt", response_class=PlainTextResponse)
def llms_txt(site: TheSite, locale: str | None = None) -> str:
    """The live, indexable pages of one locale, by default the site's own. Anyone may read it."""
    return _LLMS_TXT.read(site, site.locale(locale))


@router.get("/api/audit")
def audit(
    _: Viewer,
    site: TheSite,
    collection: str | None = None,
    locale: str | None = None,
    check: AuditCheck | None = None,
) -> ShownAudit:
    """What is wrong across the site, worst first."""
    from copydesk.seo.audit import audit_site  # late, for the cold start's sake

    report = audit_site(site, collection, locale, check)
    shown = as_many_as_fit(report.findings, _FINDINGS_BYTES)
    omitted = len(report.findings) - len(shown)
    return ShownAudit(checked=report.checked, counts=report.counts, findings=shown, omitted=omitted)
