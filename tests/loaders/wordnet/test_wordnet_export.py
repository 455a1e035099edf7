import lzma
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat, parse

from ontodex_loaders.errors import LoadError
from ontodex_loaders.wordnet.export import export_word_list, export_wordnet
from ontodex_loaders.wordnet.words import read_word_list

SHIPPED = Path(__file__).parents[3] / "ontologies" / "wordnet"


@pytest.fixture
def tiny(tmp_path):
    for part in ("noun", "verb", "adj", "adv"):
        (tmp_path / f"data.{part}").touch()
        (tmp_path / f"index.{part}").touch()
    (tmp_path / "data.noun").write_text("00000000 05 n 01 mouse 0 000 | a rodent\n")
    (tmp_path / "index.noun").write_text("mouse n 1 0 1 1 00000000\n")
    (tmp_path / "noun.exc").write_text("mice mouse\n")
    (tmp_path / "cntlist.rev").write_text("mouse%1:05:00:: 1 14\n")
    return tmp_path


def test_a_fresh_export_spells_a_sense_as_the_shipped_file_does(tiny):
    export_wordnet(tiny, tiny / "out.ttl")
    entry = (tiny / "out.ttl").read_bytes().splitlines()[-1].removesuffix(b" .")
    assert b"odx:taggedCount 14" in entry
    assert entry in lzma.decompress((SHIPPED / "wordnet.ttl.xz").read_bytes())


@pytest.mark.parametrize("glosses", [True, False])
def test_a_gloss_is_exported_on_request_without_its_examples(tiny, glosses):
    gloss = 'a rodent\'s name (not rat\\vole); "the mouse ran"'
    (tiny / "data.noun").write_text(f"00000000 05 n 01 mouse 0 000 | {gloss}  \n")
    export_wordnet(tiny, tiny / "out.ttl.xz", glosses=glosses)
    quads = parse(lzma.decompress((tiny / "out.ttl.xz").read_bytes()), RdfFormat.TURTLE)
    found = [quad.object.value for quad in quads if quad.predicate.value.endswith("#definition")]
    assert found == ["a rodent's name (not rat\\vole)"] * glosses


def test_the_word_list_tells_names_from_common_words_and_acronyms():
    shipped = read_word_list((SHIPPED / "words.json.gz").read_bytes())
    places = map(shipped["words"].index, ["mouse", "turkey", "kenya", "nato"])
    cases = [(shipped["common"][at], shipped["proper"][at]) for at in places]
    assert cases == [(1, 0), (1, 1), (0, 1), (0, 0)]


def test_the_word_list_has_counts_and_irregular_forms(tiny):
    export_word_list(tiny, tiny / "out.gz")
    found = read_word_list((tiny / "out.gz").read_bytes())
    assert (found["words"], found["noun"], found["verb"]) == (["mouse"], [14], [-1])
    assert found["noun_forms"] == {"mice": ["mouse"]}


def test_the_shipped_words_are_those_of_princetons_indexes(princeton):
    lines = (
        line for path in princeton.glob("index.[nva]*") for line in path.read_text().split("\n")
    )
    lemmas = {line.partition(" ")[0] for line in lines}
    shipped = read_word_list((SHIPPED / "words.json.gz").read_bytes())
    assert shipped["words"] == sorted(word for word in lemmas if word and "_" not in word)


def test_a_folder_without_wordnet_is_refused(tmp_path):
    with pytest.raises(LoadError, match="not a WordNet"):
        export_wordnet(tmp_path, tmp_path / "out.ttl")
