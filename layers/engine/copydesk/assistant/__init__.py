"""The chat: a loop in which a model works through tools while its user watches."""
