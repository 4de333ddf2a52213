"""Matching and ranking text. No I/O."""
