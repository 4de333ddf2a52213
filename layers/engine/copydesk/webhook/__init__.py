"""The webhook on the wire: what a message says, and how it is signed and posted."""
