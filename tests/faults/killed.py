"""Confirms a token on the embedded store, and is killed just before it writes its nth item."""

import itertools
import os
import signal
import sys

from copydesk.access import User
from copydesk.operations.confirm import confirm
from copydesk.settings import Settings
from copydesk.store.site import Site
from copydesk.store.sqlite import SqliteTable


class DoomedTable(SqliteTable):
    written = itertools.count(1)

    def _put(self, key, values):
        if next(self.written) == int(sys.argv[1]):
            os.kill(os.getpid(), signal.SIGKILL)
        super()._put(key, values)


if __name__ == "__main__":
    settings = Settings.load()
    site = Site(settings, DoomedTable(settings.data_dir / "store.sqlite3"))
    confirm(site, User("admin@example.com", "admin@example.com", "admin"), sys.stdin.read())
