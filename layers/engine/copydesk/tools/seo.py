"""Checks of one page or of the whole site. Code finds the faults, and the model explains them."""

from collections.abc import Callable, Iterator

from copydesk.content.document import Document, Ref
from copydesk.content.page import Page
from copydesk.operations.site_view import DocumentRef, SiteView
from copydesk.seo.findings import Check, Finding, Report
from copydesk.seo.structured import Structured
from copydesk.tools.tool import Answer, Plain, ToolContext, tool
from copydesk.wire import JsonObject, Shape, dumps

_SHOWN_TO_THE_USER = 100
_OF_EACH_CHECK = 10
# The keys, counts and frames around the list of findings.
_AROUND_THE_LIST = 400


class Scope(Shape):
    collection: str | None = None
    locale: str | None = None
    check: Check | None = None


@tool("Checking SEO")
def seo_validate(context: ToolContext, arguments: DocumentRef) -> Answer:
    """Check one document's title, description, links, images, headings and rich-result eligibility."""
    document = context.site.document(arguments)
    report = _report(context.site, lambda ref: ref == document.ref)
    findings = [*report.findings, *_rich_result(context.site, document)]
    data = {"version": document.version, "findings": "\n".join(map(_line, findings)) or Plain("none")}
    shown = [_without_ref(finding) for finding in findings[:_SHOWN_TO_THE_USER]]
    return Answer(f"Checked {document.ref}: {Report(1, findings).tally}.", data, [document], shown)


@tool("Auditing the site")
def audit_site(context: ToolContext, arguments: Scope) -> Answer:
    """Check every page at once. Gives counts and the worst findings; narrow it to see others."""
    site = context.site
    name, locale = arguments.collection and site.collection(arguments.collection).name, arguments.locale
    report = _report(site, lambda ref: ref.is_in(name, locale), arguments.check)
    groups = report.groups()
    counts = Plain(", ".join(f"{len(found)} {check} ({level})" for (level, check), found in groups.items()))
    # With a few of each kind, a thousand broken links do not hide the one missing title.
    worst = [
        each for found in groups.values() for each in found[: None if arguments.check else _OF_EACH_CHECK]
    ]
    lines = list(_fitting(worst, context.reading.room - len(counts) - _AROUND_THE_LIST))
    data = {"checked": report.checked, "counts": counts or Plain("no findings"), "worst": "\n".join(lines)}
    data |= {"notListed": len(report.findings) - len(lines)}
    return Answer(report.summary, data, findings=[each.to_json() for each in worst[:_SHOWN_TO_THE_USER]])


def _report(site: SiteView, is_wanted: Callable[[Ref], bool], check: Check | None = None) -> Report:
    from copydesk.seo.audit import Audit  # late, since every chat request imports the tools

    return Audit(site.documents(), site.collections, site.settings, site.style_guide()).report(
        is_wanted, check
    )


def _rich_result(site: SiteView, document: Document) -> Iterator[Finding]:
    collection = site.collection(document.ref.collection)
    data = Structured.of(document, collection, site.settings)
    note: str | None
    if Page.of(document).path(collection, site.settings.default_locale) is None:
        note = "No page is built from it, so a title, a description and rich results do not apply."
    else:
        note = data.standing() if data else "The page names no Schema.org type, so it gets no rich result."
    if note:
        yield Finding(document.ref, "info", "structured_data", note)


def _fitting(findings: list[Finding], room: int) -> Iterator[str]:
    for finding in findings:
        line = f"{finding.ref}: {_line(finding)}"
        room -= len(dumps(line))
        if room < 0:
            return
        yield line


def _line(finding: Finding) -> str:
    return f"{finding.severity} {finding.check}: {finding.message}"


def _without_ref(finding: Finding) -> JsonObject:
    return {"severity": finding.severity, "check": finding.check, "message": finding.message}
