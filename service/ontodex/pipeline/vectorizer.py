"""Concept vectors for scikit-learn."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ontodex.pipeline.ontology import OntologyLike, load_ontology
from ontodex.pipeline.texts import Texts, as_texts, require_words
from ontodex.settings import VectorSettings
from ontodex.vectors.weighting import fit_vectors, place_vectors


class ConceptVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns texts into unit tf-idf vectors of concepts and their ancestors, `depth` steps up.

    A `focus` below 1 adds columns for word stems. The parameters are Ontodex's settings of the
    same names.
    """

    def __init__(
        self,
        ontology: OntologyLike = "wordnet",
        *,
        depth: int | None = 4,
        decay: float = 1.0,
        focus: float = 1.0,
        min_count: int = 1,
        senses: str = "context",
        language: str | None = None,
        stop_words: Sequence[str] | None = None,
    ) -> None:
        self.ontology = ontology
        self.depth = depth
        self.decay = decay
        self.focus = focus
        self.min_count = min_count
        self.senses = senses
        self.language = language
        self.stop_words = stop_words

    def fit(self, X: Texts, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Texts, y: object = None) -> csr_matrix:
        ontology = load_ontology(self.ontology, language=self.language, stop_words=self.stop_words)
        names = "depth", "decay", "focus", "min_count", "senses"
        settings = VectorSettings.parse({name: getattr(self, name) for name in names})
        analysis = ontology.analyser(settings)(as_texts(X))
        require_words(analysis)
        fitted = fit_vectors(analysis, ontology.reach, settings, lexical=ontology.concepts.lexical)
        self.ontology_, self.settings_, self.space_ = ontology, settings, fitted.space
        return csr_matrix(fitted.vectors)

    def transform(self, X: Texts) -> csr_matrix:
        check_is_fitted(self)
        analysis = self.ontology_.analyser(self.settings_)(as_texts(X))
        placed = place_vectors(analysis, self.ontology_.reach, self.settings_, self.space_)
        return csr_matrix(placed.vectors)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Each column's concept IRI or word stem."""
        check_is_fitted(self)
        iris = [self.ontology_.concepts.iris[at] for at in self.space_.concepts.tolist()]
        return np.array(iris + self.space_.stems, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
