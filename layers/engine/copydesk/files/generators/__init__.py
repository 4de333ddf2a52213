"""Each generator's rules for a page's address, and for when it is built.

To add one, subclass `base.Generator` in a file of its own, and list it in `registry.GENERATORS`.
The API and chat work out addresses too, so only `detection` may import a reader of YAML or TOML.
"""
