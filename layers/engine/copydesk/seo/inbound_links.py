"""The links on the site that would break if pages lost some of their anchors."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from copydesk.changes.anchors import LostAnchor, id_named_by
from copydesk.content.document import Document, Ref
from copydesk.content.values import texts
from copydesk.store.site import Site

# For each lost anchor of one page, the links to it, each with the page that it stands on.
LinksByAnchor: TypeAlias = dict[LostAnchor, list[str]]

_FRAGMENT = re.compile(r"""#([^\s#"'<>()]++)""")


def inbound_links(
    site: Site, lost: Mapping[Ref, Sequence[LostAnchor]], proposed: Sequence[Document]
) -> dict[Ref, LinksByAnchor]:
    """The site is read with the `proposed` documents in it, so a link that they mend is not named."""
    anchors_by_id = {ref: _by_old_id(anchors) for ref, anchors in lost.items() if anchors}
    if not anchors_by_id:
        return {}
    by_ref = {document.ref: document for document in [*site.store.mirror.documents(), *proposed]}
    documents = [document for document in by_ref.values() if not document.deleted]
    if not _mention_any(documents, set().union(*anchors_by_id.values())):
        return {}  # which spares most edits the parsing of the whole site

    # Imported late, for the cold start's sake.
    from copydesk.seo.audit import audit_of
    from copydesk.seo.page_facts import PageFacts

    audit = audit_of(site, documents, site.store.schemas.all())
    found: dict[Ref, LinksByAnchor] = {}
    for source in audit.pages:
        for target, end in audit.links.leads(source):
            if not isinstance(end, PageFacts) or end.ref not in anchors_by_id:
                continue
            if anchor := anchors_by_id[end.ref].get(id_named_by(target.fragment)):
                links = found.setdefault(end.ref, {}).setdefault(anchor, [])
                links.append(f"{target.written[:200]} in {source.ref}")
    return found


def _by_old_id(anchors: Sequence[LostAnchor]) -> dict[str, LostAnchor]:
    by_id = {}
    for anchor in anchors:
        by_id.update(dict.fromkeys(anchor.old_ids, anchor))
    return by_id


def _mention_any(documents: Sequence[Document], ids: set[str]) -> bool:
    for document in documents:
        for text in (document.content.body, *texts(document.content.fields)):
            if not ids.isdisjoint(map(id_named_by, _FRAGMENT.findall(text))):
                return True
    return False
