import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from clustering.topics import story_field
from ontodex import ConceptVectorizer
from thesauri import EX, thesaurus

TEXTS = story_field("text")


def test_transform_repeats_fit_transform_also_after_pickling():
    vectorizer = ConceptVectorizer("commodities", focus=0.5)
    fitted = vectorizer.fit_transform(TEXTS).toarray()
    restored = pickle.loads(pickle.dumps(vectorizer))
    assert restored.transform(TEXTS[:5]).toarray() == pytest.approx(fitted[:5], abs=1e-6)
    assert len(restored.get_feature_names_out()) == fitted.shape[1]


def test_a_clone_has_the_parameters_and_is_not_fitted():
    twin = clone(ConceptVectorizer("places", depth=2).fit(TEXTS))
    assert (twin.ontology, twin.depth) == ("places", 2)
    with pytest.raises(NotFittedError):
        twin.transform(TEXTS)


def test_a_grid_search_finds_that_ancestors_help():
    pipeline = make_pipeline(ConceptVectorizer("vehicles"), KNeighborsClassifier(5))
    search = GridSearchCV(pipeline, {"conceptvectorizer__depth": [0, 8]}, cv=2)
    search.fit(TEXTS, story_field("vehicle"))
    assert search.best_params_ == {"conceptvectorizer__depth": 8}
    assert search.best_score_ > 0.95


def test_an_unseen_concept_counts_through_its_ancestors():
    vectorizer = ConceptVectorizer(thesaurus("animal > cat", "animal > dog")).fit(["cat"])
    assert vectorizer.get_feature_names_out().tolist() == [EX + "animal", EX + "cat"]
    assert vectorizer.transform(["dog", "piano"]).toarray().tolist() == [[1, 0], [0, 0]]


def test_without_an_ontology_single_words_weigh_as_in_scikit_learn():
    texts = ["cat dog", "cat fish", "cat dog bird"]
    ours, theirs = ConceptVectorizer(None), TfidfVectorizer()
    assert np.allclose(ours.fit_transform(texts).toarray(), theirs.fit_transform(texts).toarray())
    assert ours.get_feature_names_out().tolist() == theirs.get_feature_names_out().tolist()
