"""Which concepts the words of a query can name, by the matcher's own tables."""

from collections.abc import Iterator, Sequence

from ontodex.text.lexicon import Lexicon
from ontodex.text.trie import follow


def named_concepts(lexicon: Lexicon, rows: Sequence[int]) -> dict[int, list[int]]:
    """By length in words, the concepts of each label that `rows` starts with.

    Case and context are not weighed, so a word covers all its senses: nouns, then verbs.
    """
    entries, spellings = lexicon.entries, lexicon.spellings
    found: dict[int, list[int]] = {}
    for first in (spellings.noun[rows[0]], spellings.verb[rows[0]]):
        for length, node in enumerate(_walk(lexicon, int(first), rows[1:]), 1):
            for entry in range(entries.starts[node], entries.starts[node + 1]):
                if entries.leeway[entry] > 0 or entries.spelling[entry] == sum(rows[:length]):
                    found.setdefault(length, []).append(int(entries.concept[entry]))
    return {length: list(dict.fromkeys(concepts)) for length, concepts in found.items()}


def is_modifier(lexicon: Lexicon, row: int) -> bool:
    """Whether texts mostly use the word as an adjective or adverb, which names no concept."""
    noun, verb, other = lexicon.spellings.odds[row]
    return bool(other > max(noun, verb))


def _walk(lexicon: Lexicon, node: int, rows: Sequence[int]) -> Iterator[int]:
    if node < 0:
        return
    yield node
    for row in rows:
        node = follow(lexicon.trie, node, 2 * int(lexicon.spellings.noun[row]))
        if node < 0:
            return
        yield node
