"""The refusal that the YAML and TOML editors share."""

from copydesk.errors import Invalid


class LayoutCannotStay(Invalid):
    """The wanted values cannot be written into this front matter in place. The message says why."""
