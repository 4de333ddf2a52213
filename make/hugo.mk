# The real Hugo and Gitea, which addresses and the git sync are tested against. Without them those tests skip.

FORGE := .tools/forge

.PHONY: forge

# Needs micromamba.
forge: $(FORGE)/installed

$(FORGE)/installed: make/hugo.mk
	micromamba create --yes --quiet --prefix $(abspath $(FORGE)) --override-channels --channel conda-forge \
		hugo=0.162.1 gitea=1.25.5
	touch $@
