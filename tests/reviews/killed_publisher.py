"""Runs the publisher on the embedded store, and is killed just before it writes its nth item."""

from copydesk.publisher import tick
from copydesk.settings import Settings
from copydesk.store.site import Site
from tests.faults.killed import DoomedTable

if __name__ == "__main__":
    settings = Settings.load()
    tick(Site(settings, DoomedTable(settings.data_dir / "store.sqlite3")))
