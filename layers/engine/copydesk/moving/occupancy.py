"""Tells whether another page has the address or the file that a moving page is to get."""

from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from copydesk.batches import batched
from copydesk.content.document import Ref
from copydesk.content.page import Page
from copydesk.errors import Conflict
from copydesk.files.addresses import SiteAddresses
from copydesk.seo.file_index import folded_path
from copydesk.seo.page_index import address_key
from copydesk.store.site import Store

_BODIES_AT_ONCE = 500


def drafts_and_live_pages(store: Store) -> Iterator[Page]:
    """A live page has a small row of its own, so only the drafts that are not live are read whole."""
    for collection in store.schemas.all():
        rows = store.documents.listing(collection)
        drafts = [(row.ref, row.version) for row in rows if row.version != row.live_version]
        for batch in batched(drafts, _BODIES_AT_ONCE):
            yield from map(Page.of, store.documents.versions(batch))
    yield from store.live.pages()


def occupied(
    moved: Mapping[Ref, Page], pages: Iterable[Page], addresses: SiteAddresses
) -> dict[Ref, Conflict]:
    """Why some cannot move. `moved` has each as it would be, and `pages` the site's drafts and live pages."""
    pages = list(pages)
    addresses = addresses.among([*pages, *moved.values()])
    by_address: dict[str, set[Ref]] = {}
    by_file: dict[str, set[Ref]] = {}
    for page in pages:
        by_address.setdefault(_key(addresses.of_page(page)), set()).add(page.ref)
        by_file.setdefault(folded_path(page.file or ""), set()).add(page.ref)

    refusals = {}
    for ref, page in moved.items():
        address = addresses.of_page(page)
        at_address = by_address.get(_key(address), set())
        in_file = by_file.get(folded_path(page.file or ""), set())
        # A page whose front matter fixes its address may have shared that all along.
        if address and at_address and ref not in at_address:
            refusals[ref] = _taken(f"The address {address}", min(at_address))
        elif page.file and in_file - {ref}:
            refusals[ref] = _taken(f"The file {page.file}", min(in_file - {ref}))
    return refusals


def _key(address: str | None) -> str:
    return address_key(unquote(address)) if address else ""


def _taken(what: str, holder: Ref) -> Conflict:
    return Conflict(f"{what} belongs to {holder}. Choose another slug.", code="occupied")
