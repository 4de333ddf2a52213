"""Documents, the fields that describe them, and pure functions over both. Nothing here does I/O."""
