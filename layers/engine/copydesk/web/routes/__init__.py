"""The HTTP routes. Each checks its arguments, calls one operation and declares its answer."""
