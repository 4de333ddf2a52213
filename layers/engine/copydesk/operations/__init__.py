"""What the product does, a file for each. Routes, commands and tools call these."""
