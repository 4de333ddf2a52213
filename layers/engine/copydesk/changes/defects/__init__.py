"""What can be broken in a Markdown or MDX text. `changes/structure.py` compares it before and after."""
