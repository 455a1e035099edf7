"""The word senses of an OntoLex lexicon, such as WordNet."""

import numpy as np

from ontodex.compute import Ints
from ontodex.ontology.links import Pairs, chained
from ontodex.ontology.namespaces import LEXINFO, ODX, ONTOLEX
from ontodex.ontology.naming import language_distance
from ontodex.ontology.triples import Triples

Sense = tuple[bool, int, int]  # whether the word is a verb, the sense's rank, and its tagged count


def read_senses(graph: Triples, concept_of: Ints, language: str) -> dict[tuple[int, str], Sense]:
    """The senses in one language, by concept and written form."""
    meanings = graph.links(
        ONTOLEX + "isLexicalizedSenseOf",
        ONTOLEX + "reference",
        inverse=[ONTOLEX + "lexicalizedSense", ONTOLEX + "isReferenceOf"],
    )
    meanings = meanings[concept_of[meanings[:, 1]] >= 0]
    if not len(meanings):
        return {}
    entries = graph.links(ONTOLEX + "sense", inverse=[ONTOLEX + "isSenseOf"])
    forms = graph.links(ONTOLEX + "canonicalForm"), graph.links(ONTOLEX + "writtenRep")
    spellings = chained(entries[:, ::-1], chained(*forms, graph.size), graph.size)
    verbs = graph.subjects([LEXINFO + "partOfSpeech"], "verb".__eq__)
    senses = spellings[:, 0]
    columns = (
        _column(graph, meanings[:, 0], concept_of[meanings[:, 1]], -1)[senses],
        spellings[:, 1],
        graph.mask(entries[verbs[entries[:, 0]], 1])[senses],
        _numbers(graph, graph.links(ODX + "senseNumber"))[senses],
        _numbers(graph, graph.links(ODX + "taggedCount"))[senses],
    )
    # Where one word has two senses for a concept, the noun's, then the commonest, is written last.
    order = np.lexsort((-columns[3], columns[4], ~columns[2]))
    found = {}
    for concept, literal, *sense in zip(*(c[order].tolist() for c in columns), strict=True):
        text, tag = graph.text(literal)
        if concept >= 0 and text and language_distance(tag, language) is not None:
            found[concept, text] = sense[0], sense[1], sense[2]
    return found


def _column(graph: Triples, nodes: Ints, values: Ints, missing: int) -> Ints:
    """Each node's value, or its greatest if it has several."""
    column = np.full(graph.size, missing, np.int32)
    np.maximum.at(column, nodes, values)
    return column


def _numbers(graph: Triples, pairs: Pairs) -> Ints:
    literals, places = np.unique(pairs[:, 1], return_inverse=True)
    texts = (graph.text(literal)[0] for literal in literals.tolist())
    values = [int(text) if text.isdecimal() and len(text) < 10 else 0 for text in texts]
    return _column(graph, pairs[:, 0], np.array(values, np.int32)[places], 0)
