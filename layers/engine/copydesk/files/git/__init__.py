"""Reads and writes a git repository in memory, and opens pull requests on its forge.

Start at `remote`. This file imports nothing, so that a function that serves requests can use `hooks` and
`errors` without loading dulwich.
"""
