"""Reads what a visitor may see: live pages that the site's generator would build at this moment.

Nothing is written when a page's date or expiry passes, so each read asks the clock.
"""

import time

from copydesk.content.document import Document, Ref
from copydesk.content.page import Page
from copydesk.content.schedule import DateRules, public_period, sections_of
from copydesk.content.site_generator import HUGO_DATES, JEKYLL_DATES
from copydesk.errors import NotFound
from copydesk.store.live import Live
from copydesk.store.site import Site


def read_live(site: Site, ref: Ref) -> Document:
    """A page that is not due, or has expired, is refused in the same words as one that is not there."""
    document = site.store.live.get(ref)
    if document is None or not _is_public(site.store.live, Page.of(document)):
        raise NotFound(f"{ref} is not live.")
    return document


def public_pages(site: Site) -> tuple[Page, ...]:
    """The pages that `read_live` gives at this moment, by ref."""
    return site.store.live.timetable().public_at(time.time())


def _is_public(live: Live, page: Page) -> bool:
    generator = live.recorded_generator()
    if generator is None and _may_be_held_back(live, page):
        generator = live.generator()
    return generator is None or _is_due(live, page, generator.dates)


def _may_be_held_back(live: Live, page: Page) -> bool:
    """A guess at the generator reads the whole index, so it is not made for a page that all would build."""
    hugo = HUGO_DATES.model_copy(update={"cascades": page.file is not None})
    return not (_is_due(live, page, hugo) and _is_due(live, page, JEKYLL_DATES))


def _is_due(live: Live, page: Page, rules: DateRules) -> bool:
    sections = {}
    if rules.cascades:
        above = [ref for ref in sections_of(page.ref) if ref != page.ref]
        sections = {document.ref: Page.of(document) for document in live.get_many(above)}
        sections[page.ref] = page
    return public_period(page, rules, sections).includes(time.time())
