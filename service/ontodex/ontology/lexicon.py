"""Compiles an ontology's labels into the matcher's tables."""

import re
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools, Bytes, Doubles, Ints, Longs
from ontodex.ontology.concepts import Concepts, LabelKind, Labels
from ontodex.ontology.salience import label_salience, link_counts
from ontodex.settings import MatchSettings
from ontodex.text.english import MODALS, English
from ontodex.text.interning import Table, as_lines
from ontodex.text.languages import each_in, read_words, stop_words
from ontodex.text.lexicon import LONGEST_LABEL, Entries, Lexicon, list_readings
from ontodex.text.scanning import BREAK, CAPITALS, CASE, OPENING
from ontodex.text.spellings import SpellingTable, list_spellings
from ontodex.text.styles import ACRONYM, ANY, FIT, NAME, NEVER, PROPER, label_styles
from ontodex.text.tokens import Tokens
from ontodex.text.trie import build_trie

QUALIFIED = re.compile(r"(.*\S)\s+[(\[]([^()\[\]]+)[)\]]")
_CLOSABLE_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])")
_INVERTED = re.compile(r"([^,]+), ([^\s,]+(?: [^\s,]+)?)")
_PRIOR_OF_KIND = np.array([1.0, 0.7, 0.2])
_SENSES_KEPT = 4  # of one word in a general lexicon; later ones are too rare to be guessed


class _Variants(NamedTuple):
    label: Longs  # its row in `Labels`
    tokens: Tokens
    qualifier: list[str]


def build_lexicon(
    concepts: Concepts, english: English | None, language: str, settings: MatchSettings
) -> Lexicon:
    labels, lexical, first_sense = concepts.labels, concepts.lexical, settings.senses == "first"
    wanted = np.flatnonzero(~(labels.is_verb & first_sense))
    label, tokens, qualifier = _variants(labels, wanted, language, lexical)
    starts, lengths = tokens.bounds[:-1], np.diff(tokens.bounds)
    # A synonym such as "Co (symbol)" or "May (tree)" counts only beside its concept's name.
    doubtful = _doubtful(tokens, qualifier) & (labels.kind[label] != LabelKind.PREFERRED)
    names = _preferred_labels(labels, labels.concept[label[doubtful]])
    for at in np.flatnonzero(doubtful).tolist():
        qualifier[at] = names.get(labels.concept[label[at]], qualifier[at])
    hints = read_words(qualifier, language)
    is_verb = labels.is_verb[label]
    verbs = [tokens.words[word] for word in tokens.word[starts[is_verb]].tolist()]
    lone_words = [tokens.words[word] for word in tokens.word[starts[lengths == 1]].tolist()]
    stemmer = settings.stemmer if settings.matching == "stem" or not english else None
    table = list_spellings(
        tokens.words + hints.words,
        verbs,
        language=language,
        stemmer=stemmer,
        english=english,
        grammar="not" if first_sense else _grammar(lone_words, english, lexical),
    )

    qualified = np.diff(hints.bounds) > 0
    hint_rows = np.array([table.rows[word] for word in hints.words], np.int64)
    hint = np.full(len(label), -1)
    hint[qualified] = table.spellings.noun[hint_rows[hints.word[hints.bounds[1:][qualified] - 1]]]
    style = label_styles(tokens, english, language=language, lexical=lexical, qualified=qualified)
    if first_sense and lexical:
        stops = tokens.are(stop_words(language))
        stop = np.logical_and.reduceat(stops[tokens.word], starts)
        style = np.where((style == NEVER) | stop, NEVER, ANY).astype(np.uint8)
    prior = _priors(labels, lexical, first_sense)[label] * np.where(qualified, 0.5, 1)
    if lexical and not first_sense:
        # A name most likely means its best-known bearer: "Japan" the country, not the islands.
        named = tokens.flags[starts] & CASE >= OPENING
        prior *= np.where(named, 1 + link_counts(concepts)[labels.concept[label]], 1)
    symbol = table.spellings.noun[tokens.word + 1]
    salience = label_salience(concepts, label, tokens, symbol, english)
    leeway = _leeway(tokens, table, style, english, lexical) * (1e-3 if first_sense else 0.1)

    # A label with punctuation inside, such as "St. Louis", is entered with and without it.
    plain = 2 * symbol.astype(np.int64)
    keys = np.stack([plain, plain + (tokens.flags & BREAK > 0)])
    keys[:, starts] = plain[starts] // 2
    keys[:, starts[is_verb]] = [table.verbs[verb] for verb in verbs]
    usable = style != NEVER
    punctuated = np.flatnonzero(usable & np.logical_or.reduceat(keys[0] != keys[1], starts))
    entry = np.concatenate([np.flatnonzero(usable), punctuated])
    entry_starts = np.concatenate([starts[usable], starts[punctuated] + len(plain)])
    trie, node = build_trie(keys.ravel(), entry_starts, lengths[entry], table.symbols)

    order = np.lexsort((labels.concept[label[entry]], -prior[entry], node))
    rivals = np.unique(node * len(FIT) + style[entry], return_inverse=True)[1]
    sureness = prior[entry] / np.bincount(rivals, prior[entry])[rivals]
    if lexical:
        order = order[_place_in_group(rivals[order]) < _SENSES_KEPT]
    entry = entry[order]
    entries = Entries(
        starts=np.searchsorted(node[order], np.arange(len(trie.edge_starts))).astype(np.int32),
        concept=labels.concept[label[entry]].astype(np.int32),
        prior=prior[entry].astype(np.float32),
        spelling=np.add.reduceat(tokens.word + 1, starts)[entry].astype(np.int32),
        leeway=np.where(is_verb, 1, leeway)[entry].astype(np.float32),
        style=style[entry],
        hint=hint[entry].astype(np.int32),
        unhinted=(~doubtful[entry]).astype(np.float32),
        salience=(salience[entry] * np.sqrt(sureness[order])).astype(np.float32),
        fit=FIT,
    )
    words = Table()
    words.add_lines(as_lines(table.rows))
    return Lexicon(
        language,
        stemmer,
        words,
        np.array([*table.rows.values(), 0], np.int32),
        table.stem_rows,
        table.namesakes,
        table.spellings,
        list_readings(table.spellings),
        trie,
        entries,
    )


def _variants(labels: Labels, wanted: Longs, language: str, lexical: bool) -> _Variants:
    """The texts to look for: each label without its qualifier. A thesaurus's "e-mail" is also
    "email", and its "Art, Modern" is also "Modern Art".
    """
    found = []
    for label in wanted.tolist():
        text, qualifier = labels.text[label], ""
        if text.endswith((")", "]")) and (parts := QUALIFIED.fullmatch(text)):
            text, qualifier = parts.groups()
        found.append((label, text, qualifier))
        if lexical:
            continue
        if "-" in text and (closed := _CLOSABLE_HYPHEN.sub("", text)) != text:
            found.append((label, closed, qualifier))
        if "," in text and (parts := _INVERTED.fullmatch(text)):
            found.append((label, f"{parts[2]} {parts[1]}", qualifier))
    tokens = read_words([text for _, text, _ in found], language)
    lengths = np.diff(tokens.bounds)
    usable = (lengths > 0) & (lengths <= LONGEST_LABEL) & ~tokens.unspaced
    if not usable.all():
        found = [variant for variant, keep in zip(found, usable, strict=True) if keep]
        tokens = read_words([text for _, text, _ in found], language)
    rows = np.array([label for label, _, _ in found], np.int64)
    return _Variants(rows, tokens, [qualifier for _, _, qualifier in found])


def _doubtful(tokens: Tokens, qualifier: list[str]) -> Bools:
    slight = (np.fromiter(map(len, tokens.words), np.int64) <= 2) | tokens.are(MODALS)
    qualified = np.array(list(map(bool, qualifier)), np.bool_)
    starts = tokens.bounds[:-1]
    acronym = (tokens.flags[starts] & CASE) == CAPITALS  # one letter alone is not in CAPITALS
    return np.asarray(
        qualified & slight[tokens.word[starts]] & ~acronym & (np.diff(tokens.bounds) == 1)
    )


def _preferred_labels(labels: Labels, concepts: Ints) -> dict[int, str]:
    rows = np.flatnonzero((labels.kind == LabelKind.PREFERRED) & np.isin(labels.concept, concepts))
    return {int(labels.concept[row]): labels.text[row] for row in rows.tolist()}


def _grammar(lone_words: list[str], english: English | None, lexical: bool) -> str:
    if lexical or not english:
        return "fully"
    # An ontology of actions means "swim" to match "they swim".
    actions = each_in(lone_words, english.mostly_verbs - MODALS).sum()
    return "actions" if actions > max(1, len(lone_words) / 3) else "plainly"


def _priors(labels: Labels, lexical: bool, first_sense: bool) -> Doubles:
    if not lexical:
        return _PRIOR_OF_KIND[labels.kind]
    uses = 1 if first_sense else labels.count + 1
    return np.asarray(uses / np.maximum(labels.rank, 1), np.float64)


def _leeway(
    tokens: Tokens, table: SpellingTable, style: Bytes, english: English | None, lexical: bool
) -> Bools:
    """Whether each label accepts other inflections than its own.

    A thesaurus's "Policies" stands for "policy" too, but its "Goods" is not "good", and a general
    lexicon's "arms" is not "arm".
    """
    single, last = np.diff(tokens.bounds) == 1, tokens.word[tokens.bounds[1:] - 1]
    plural = table.inflected[last + 1]
    fixed = (style == NAME) | (style == PROPER) | lexical
    if english:
        for at in np.flatnonzero(plural & single & ~fixed).tolist():
            fixed[at] = english.is_mostly_modifier(english.singular(tokens.words[last[at]]))
    model = np.array([word[-1].isdigit() for word in tokens.words], np.bool_)[last]  # "F16s"
    return np.asarray(~(plural & fixed) & ((style < ACRONYM) | model))


def _place_in_group(group: Longs) -> Longs:
    """How many earlier elements of `group` are equal to each."""
    order = np.argsort(group, kind="stable")
    place = np.empty(len(group), np.int64)
    place[order] = np.arange(len(group)) - np.searchsorted(group[order], group[order])
    return place
