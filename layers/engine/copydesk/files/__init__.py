"""Turns a site's Markdown files into documents, and documents back into those files.

Everything here works on a mapping of paths to bytes. Only `disk` touches a disk.
"""
