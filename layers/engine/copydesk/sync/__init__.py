"""Keeping the site and its git repository the same.

The branch is the truth about what is live. `push` merges each publish into the branch's file. `pull` makes
the live version what the file says, and merges the difference into the draft. A page whose publish still
waits is not pulled until it has been pushed. Where both sides changed one place, the editor's side is set
aside as a review, and everything else goes on.
"""
