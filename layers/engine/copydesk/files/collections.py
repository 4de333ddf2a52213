"""The schemas that a folder's files need."""

from collections import defaultdict
from collections.abc import Mapping

from copydesk.content.document import Ref
from copydesk.content.fields import Collection
from copydesk.files.address_rules import ImportedAddresses
from copydesk.files.inference import widened, with_page_basics
from copydesk.files.reading import PageFile


def collections_for(
    files: Mapping[Ref, PageFile], imported: ImportedAddresses, stored: Mapping[str, Collection]
) -> dict[str, Collection]:
    """The collections that are new, that must gain fields to hold these files, or whose pattern changed."""
    members: defaultdict[str, list[PageFile]] = defaultdict(list)
    for ref, file in files.items():
        members[ref.collection].append(file)
    collections = imported.with_new_patterns(stored)
    for name, own in members.items():
        samples = [file.page.fields for file in own]
        old = collections.get(name) or stored.get(name)
        if old is None:
            collections[name] = Collection(
                name=name,
                label=name.replace("-", " ").capitalize(),
                path=imported.patterns.get(name),
                fields=with_page_basics(widened((), samples)),
            )
            continue
        fields = widened(old.fields, samples)
        if fields != old.fields:
            collections[name] = old.model_copy(update={"fields": fields})
    return collections
