"""Keeps the garbage collector out of a cold start, and out of other work that leaves it nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# The first requests load more code, so collections stay rarer than Python's usual one in 2,000 objects.
_OBJECTS_PER_COLLECTION = 50_000


@contextmanager
def starting_up() -> Iterator[None]:
    """What is made in here lasts as long as the process, so it is never searched for garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        gc.enable()


@contextmanager
def not_collecting() -> Iterator[None]:
    """For work that builds much and keeps it. The collector would go through all of that again and again."""
    if not gc.isenabled():  # whoever turned it off, perhaps in another thread, turns it on again
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
