"""Who sent a request, and whether it came from a page that may send it."""
