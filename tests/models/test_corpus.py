"""Public models against what three.js and <model-viewer> draw for them."""

import pytest

from corpus_figures import corpus_models, measure

THIN = {"MeshPrimitiveModes"}  # mostly lines and points, one pixel wide


def test_the_corpus_has_models(corpus):
    assert len(corpus_models()) >= 29


@pytest.mark.parametrize("model", corpus_models(), ids=lambda path: path.parent.name)
def test_model_looks_as_in_a_browser(vitrine, model):
    figures = measure(vitrine, model)
    assert figures.covered > 10
    if figures.overlap is not None:
        assert figures.overlap >= (0.9 if model.parent.name in THIN else 0.95)
    if figures.color_error is not None:
        assert figures.color_error <= 12
