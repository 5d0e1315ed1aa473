# Figures for models. docs/testing.md describes each target.

.PHONY: model-figures

model-figures: all
	@$(RIG) tests/models/corpus_figures.py $(MODELS)
