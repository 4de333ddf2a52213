"""Lists the images that a site's documents use."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.content.document import Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.passages import passages
from copydesk.content.values import slots
from copydesk.operations.site_view import SiteView


class ImageUse(NamedTuple):
    """An image's address, with its alt text in one document that shows it."""

    address: str
    alt: str
    ref: Ref


def images_in_use(site: SiteView) -> list[ImageUse]:
    """One use of each image, with alt text if any has it. The most used image comes first."""
    counts: Counter[str] = Counter()
    examples: dict[str, ImageUse] = {}
    for document in site.documents():
        for use in _uses_in(document, site.collection(document.ref.collection)):
            counts[use.address] += 1
            if use.alt or use.address not in examples:
                examples[use.address] = use
    return [examples[address] for address, _ in counts.most_common()]


def _uses_in(document: Document, collection: Collection) -> Iterator[ImageUse]:
    for slot in slots(collection.fields, document.content.fields):
        if slot.field.type == "image" and isinstance(slot.value, str) and slot.value:
            yield ImageUse(slot.value, "", document.ref)
    for passage in passages(document.content, collection.fields):
        # Most passages have no image, and need not be parsed.
        if "![" not in passage.text and "<img" not in passage.text:
            continue
        for link in passage.parsed.links:
            if link.image and link.target:
                yield ImageUse(link.target, link.text or "", document.ref)
