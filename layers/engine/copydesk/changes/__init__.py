"""Comparing two versions of a document: differences, flags, replacing and the guard. No I/O."""
