# Other people's Markdown readers, which the guard is tested against. Without them that test skips.

READERS := .tools/readers

.PHONY: readers test-readers

# Needs npm.
readers: $(READERS)/installed

$(READERS)/installed: tests/changes/readers/package.json tests/changes/readers/package-lock.json
	mkdir -p $(READERS)
	cp $^ $(READERS)
	npm ci --prefix $(READERS) --silent --ignore-scripts --no-audit --no-fund --no-update-notifier
	touch $@

# GUARD_SEEDS=200 tries more seeds.
test-readers: .venv/dev.installed readers
	FAIL_ON_SKIP=1 $(BIN)/pytest -m 'long or not long' tests/changes/test_guard_against_readers.py $(ARGS)
