"""Reading llms.txt: the public, indexable pages, in the wording that was last confirmed."""

from copydesk.content.document import LLMS_TXT
from copydesk.operations.read_live import public_pages
from copydesk.seo.llms_txt import LlmsIndex, Wording
from copydesk.store.site import Site


class LlmsTxtReader:
    """Keeps the last text, since anyone may ask for it and a large site's takes a while to write."""

    def __init__(self) -> None:
        self._last: tuple[LlmsIndex, str] | None = None

    def read(self, site: Site) -> str:
        wording = Wording.of(site.store.live.get(LLMS_TXT))
        index = LlmsIndex(site.settings.site, site.store.schemas.all(), public_pages(site), wording)
        last = self._last
        if last is None or last[0] != index:
            last = (index, index.text())
            self._last = last
        return last[1]
