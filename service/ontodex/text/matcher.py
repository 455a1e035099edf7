"""Finds the longest labels in a token stream, and the concepts that each could name."""

from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools, Bytes, Floats, Indices, Ints, Longs, inlined, kernel
from ontodex.text.lexicon import AS_NOUN, AS_VERB, LONGEST_LABEL, READING_SHIFTS, Entries, Lexicon
from ontodex.text.scanning import BREAK, CAPITALISED, CAPITALS, CASE, LOWER, SHOUTED
from ontodex.text.tokens import Tokens
from ontodex.text.trie import Trie, follow, may_have_edge

_MOST_CANDIDATES = 16
_HINT_BOOST = 8.0
# A word of an all-capital headline takes its case from the rest of the text, where that has one.
_CASE_OF_RANK = np.array([SHOUTED, LOWER, CAPITALISED, CAPITALS], np.uint8)
_RANK_OF_CASE = np.zeros(CASE + 1, np.uint8)
_RANK_OF_CASE[_CASE_OF_RANK] = range(len(_CASE_OF_RANK))
# A token's reading is its case, and what it may be: a noun alone, a verb, or a phrase's first noun.
_CASES = CASE + 1
_NOUN, _VERB, _LEADS = AS_NOUN * _CASES, AS_VERB * _CASES, 2 * AS_VERB * _CASES
_MEMO_BITS = 15


class Candidates(NamedTuple):
    """Text `i` has the matches `bounds[i]:bounds[i + 1]`. Like matches share a menu, and menu `m`
    has the concepts `concept[offsets[m]:offsets[m + 1]]`. Menu 0 is empty.
    """

    bounds: Longs
    first: Longs  # per match, its first token
    length: Bytes  # per match, in tokens
    menu: Indices  # per match
    offsets: Indices
    concept: Indices
    entry: Ints  # the label, as a row of `Entries`
    prior: Floats  # adds up to 1 over a menu


class Words(NamedTuple):
    """What the lexicon knows of each of `Tokens.words`."""

    row: Ints
    noun: Ints
    verb: Ints
    cue: Bytes
    readings: Indices
    ignored: Bools  # It matches only as part of a longer label.

    @classmethod
    def of(cls, lexicon: Lexicon, rows: Ints, ignored: Bools) -> "Words":
        noun, verb, _, cue = lexicon.spellings
        return cls(rows, noun[rows], verb[rows], cue[rows], lexicon.readings[rows], ignored)


class _Scratch(NamedTuple):
    seen: Ints  # by symbol plus one: the text's mark, plus the rank of the word's most telling case
    places: Indices  # the text's tokens at which a label may start
    readings: Bytes  # of those
    path: Ints  # per word of a phrase: the node, the sum of the rows, and the strongest case
    memo: Longs  # by hash, a recent step of a path as one number, and its menu


def find_candidates(
    tokens: Tokens, texts: slice, lexicon: Lexicon, words: Words, *, phrases: bool
) -> Candidates:
    """Matches never overlap: the leftmost wins, then the longest."""
    bounds = tokens.bounds[texts.start : texts.stop + 1]
    size = int(bounds[-1] - bounds[0])
    found = Candidates(
        np.zeros(len(bounds), np.int64),
        np.empty(size, np.int64),
        np.empty(size, np.uint8),
        np.empty(size, np.uint32),
        np.zeros(size + 3, np.uint32),
        np.empty(size * _MOST_CANDIDATES, np.uint32),
        np.empty(size * _MOST_CANDIDATES, np.int32),
        np.empty(size * _MOST_CANDIDATES, np.float32),
    )
    scratch = _Scratch(
        np.zeros(lexicon.trie.symbols + 1, np.int32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint8),
        np.empty((LONGEST_LABEL if phrases else 1, 3), np.int32),
        np.full((1 << min(size.bit_length(), _MEMO_BITS), 2), -1, np.int64),
    )
    word = tokens.word.view(np.uint32)
    menus = _find(word, tokens.flags, bounds, words, lexicon.trie, lexicon.entries, scratch, found)
    count = found.bounds[-1]
    return found._replace(
        first=found.first[:count], length=found.length[:count], offsets=found.offsets[: menus + 1]
    )


@kernel
def _find(
    word: Indices,
    flags: Bytes,
    bounds: Longs,
    words: Words,
    trie: Trie,
    entries: Entries,
    scratch: _Scratch,
    found: Candidates,
) -> int:
    """Returns the number of menus."""
    rows, noun_of, verb_of, _, _, ignored = words
    seen, places, readings, path, memo = scratch
    matches, menus = np.uint64(0), 1
    for text in range(len(bounds) - 1):
        start, stop, mark = bounds[text], bounds[text + 1], len(_CASE_OF_RANK) * (text + 1)
        own, own_flags, free = word[start:stop], flags[start:stop], 0
        for place in range(_shortlist(own, own_flags, mark, words, trie, scratch)):
            at, reading = places[place], np.int64(readings[place])
            while at >= free and reading > CASE:
                tried = _NOUN | _LEADS if reading & (_NOUN | _LEADS) else _VERB
                noun, verb = noun_of[own[at]], verb_of[own[at]]
                node = verb if tried == _VERB else noun
                shortest = 2 - ((reading & tried & ~_LEADS > 0) & ~ignored[own[at]])
                path[0, 0], path[0, 1], path[0, 2] = node, rows[own[at]], reading & CASE
                length, reading = 1, reading & ~tried
                while length < len(path) and at + length < len(own):
                    next_at = np.uint64(at + length)
                    following, flag = own[next_at], own_flags[next_at]
                    node = follow(trie, node, _key(noun_of[following], flag))
                    if node < 0:
                        break
                    path[length, 0], path[length, 1] = node, path[length - 1, 1] + rows[following]
                    path[length, 2] = max(path[length - 1, 2], flag & CASE)
                    length += 1
                while length >= shortest:
                    step = path[np.uint64(length - 1)]
                    key = (step[0] << 32 | step[1]) * _CASES + step[2]
                    slot = np.uint64(key * 0x2545F4914F6CDD1D >> 48 & len(memo) - 1)
                    if memo[slot, 0] != key:
                        is_fixed = _fill_menu(menus, step, entries, seen, mark, found)
                        is_filled = found.offsets[menus + 1] > found.offsets[menus]
                        memo[slot, 0], memo[slot, 1] = key if is_fixed else -1, menus * is_filled
                        menus += is_filled
                    if memo[slot, 1]:
                        found.first[matches], found.length[matches] = start + at, length
                        found.menu[matches] = memo[slot, 1]
                        matches, free = matches + np.uint64(1), at + length
                        break
                    length -= 1
        found.bounds[text + 1] = matches
    return menus


@inlined
def _key(symbol: int, flags: int) -> int:
    return 2 * symbol + (flags & BREAK > 0)


@inlined
def _shortlist(
    word: Indices, flags: Bytes, mark: int, words: Words, trie: Trie, scratch: _Scratch
) -> np.uint64:
    """Fill `scratch` for one text, and count its places. Branches here would be guessed badly."""
    noun_of, (seen, places, readings, path, _) = words.noun, scratch
    for at in range(len(word)):
        symbol = np.uint32(noun_of[word[at]] + 1)
        seen[symbol] = max(seen[symbol], mark + _RANK_OF_CASE[flags[at] & CASE])
    count, cue = np.uint64(0), 0
    for at in range(len(word)):
        own, case, after = word[at], flags[at] & CASE, np.uint64(min(at + 1, len(word) - 1))
        if case == SHOUTED and noun_of[own] >= 0:
            case = _CASE_OF_RANK[seen[noun_of[own] + 1] - mark]
        shift = READING_SHIFTS[np.uint8(cue * (flags[at] & BREAK == 0)), case]
        reading, cue = (words.readings[own] >> shift & 3) * _CASES, words.cue[own]
        if len(path) > 1:
            leads = may_have_edge(trie, noun_of[own], _key(noun_of[word[after]], flags[after]))
            reading += (leads & (noun_of[own] >= 0)) * _LEADS
        places[count], readings[count] = at, reading + case
        count += np.uint64(reading > 0)
    return count


@inlined
def _fill_menu(
    menu: int, step: Ints, entries: Entries, seen: Ints, mark: int, found: Candidates
) -> bool:
    """With the labels that end at this step of a path. Says whether any text would get the same."""
    starts, concept, prior, spelling, leeway, style, hint, unhinted, _, fit = entries
    node, spelt, case = step[0], step[1], step[2]
    first = filled = np.uint64(found.offsets[menu])
    total, is_fixed = 0.0, True
    for entry in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
        weight = prior[entry] * fit[style[entry], case]
        weight *= np.float32(1) if spelling[entry] == spelt else leeway[entry]
        if hint[entry] >= 0:
            weight *= np.float32(_HINT_BOOST) if seen[hint[entry] + 1] >= mark else unhinted[entry]
            is_fixed = False
        found.concept[filled], found.prior[filled] = concept[entry], weight
        found.entry[filled] = entry
        filled += np.uint64(weight > 0)
        total += weight
        if filled - first == _MOST_CANDIDATES:
            break
    for option in range(first, filled):
        found.prior[option] /= total
    found.offsets[menu + 1] = filled
    return is_fixed
