"""The guard, which decides whether a model's text is harmless enough to save without a confirm."""
