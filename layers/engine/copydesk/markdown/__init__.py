"""Markdown as text with positions: one parser, and sections, edits and splices over it. No I/O."""
