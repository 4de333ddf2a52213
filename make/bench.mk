# Benchmarks, the load run and the API fuzzer. Each outside program has its own environment under .tools/.
PEERS := strands pydantic-ai langgraph

.PHONY: bench test-load test-api pin-bench

# ARGS names some of them: make bench ARGS="chat scale"
bench: .venv/dev.installed .tools/runtime.installed build-local $(patsubst %,.tools/%/installed,ministack lychee first-release $(PEERS))
	$(BIN)/python -m benchmarks $(ARGS)

test-load: .venv/dev.installed .tools/ministack/installed
	$(BIN)/python -m benchmarks.load

# ARGS is another seed.
test-api: .venv/dev.installed .tools/schemathesis/installed
	$(BIN)/python -m benchmarks.api_fuzz $(ARGS)

# Needs uv.
pin-bench:
	for name in ministack schemathesis $(PEERS); do uv pip compile --quiet --universal --python-version 3.11 \
		--no-annotate --no-header benchmarks/requirements/$$name.in \
		--output-file benchmarks/requirements/$$name.txt; done

# Needs micromamba.
.tools/lychee/installed:
	micromamba create --yes --quiet --prefix $(abspath $(@D)) --override-channels --channel conda-forge lychee=0.23.0
	touch $@

# What the audit and the api function's start are compared with. It needs the repository's history.
.tools/first-release/installed:
	mkdir -p $(@D)
	git archive --output $(@D)/engine.tar a001bb6:layers/engine
	tar --extract --file $(@D)/engine.tar --directory $(@D)
	touch $@

# The peers run on the same Python as the built function.
.tools/%/installed: benchmarks/requirements/%.txt
	$(if $(filter $(PEERS),$*),$(PYTHON313),$(PYTHON)) -m venv .tools/$*
	.tools/$*/bin/pip install --quiet --requirement $<
	touch $@
