"""Reviews: edits kept under a name, which a colleague reads and approves, to be published together."""
