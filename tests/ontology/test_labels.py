import pytest

from ontodex.errors import InvalidInput
from ontodex.ontology.concepts import LabelKind
from ontodex.ontology.identifiers import is_opaque, local_name, words
from ontology.graphs import EX, ancestors, compiled, labels


@pytest.mark.parametrize(
    ("identifier", "expected"),
    [
        ("UnmannedAerialVehicle", "unmanned aerial vehicle"),
        ("Boeing747", "boeing 747"),
        ("Mirage2000", "mirage 2000"),
        ("F-16", "F-16"),
        ("f-16", "f-16"),
        ("F/A-22", "F/A-22"),
        ("HTTPServer", "HTTP server"),
        ("ArmedUAVs", "armed UAVs"),
        ("3DModel", "3D model"),
        ("VitaminA", "vitamin A"),
        ("Anti-AircraftGun", "anti-aircraft gun"),
        ("mRNA", "mRNA"),
        ("Caf%C3%A9_cr%C3%A8me", "café crème"),
    ],
)
def test_identifiers_are_spelled_out(identifier, expected):
    name = local_name(EX + identifier)
    assert not is_opaque(name)
    assert words(name) == expected


@pytest.mark.parametrize(
    "name",
    ["10023", "c_12", "c1", "Q42", "p1234", "DOID_162", "C0004057", "Concept7", "coffee.n.01",
     "c_4f8a9b", "3f2a9c1e-7b4d-4e1a-9c2f-5d6e7f8a9b1c", "R8pzIjHq3xZ7kLm2w"],
)  # fmt: skip
def test_an_opaque_id_stays_in_the_hierarchy_and_never_matches(name):
    concepts, report = compiled(f":Cat skos:broader :{name} . :{name} skos:broader :Animal .")
    assert ancestors(concepts, "cat") == {name: 1, "animal": 2}
    assert set(concepts.labels.text) == {"cat", "animal"}
    assert report.unlabelled.examples == (EX + name,)


def test_a_short_code_is_a_name_unless_it_is_one_of_a_long_series():
    series = (f":T{n} rdfs:subClassOf :B52 ." for n in range(30))
    assert compiled(*series)[0].labels.text == ["B 52"]


LANGUAGES = """
    :c1 skos:prefLabel "lorry"@en-GB, "Lastwagen"@de ; skos:altLabel "truck"@en-US .
    :c2 skos:prefLabel "Mercury (planet)" .
    :c3 a skos:Concept ; skosxl:prefLabel [ skosxl:literalForm "van"@en ] ;
        skosxl:altLabel :l1 . :l1 a skosxl:Label ; skosxl:literalForm "say \\"van\\"\\n twice"@en .
    :IceCream a owl:Class ; rdfs:label "Sorvete"@pt ; rdfs:subClassOf :Food .
"""


def test_labels_are_found_untagged_regional_in_skos_xl_or_in_the_name():
    concepts, report = compiled(LANGUAGES)
    assert concepts.names == ["food", "ice cream", "lorry", "Mercury (planet)", "van"]
    assert labels(concepts, "lorry") == {"lorry", "truck"}
    assert labels(concepts, "van") == {"van", 'say "van" twice'}
    assert report.languages == {"de": 1, "en": 2, "en-gb": 1, "en-us": 1, "pt": 1, "und": 1}


def test_names_can_be_in_another_language_than_the_labels():
    concepts, _ = compiled(LANGUAGES, label_language="de")
    assert labels(concepts, "Lastwagen") == {"lorry", "truck"}
    assert "van" in concepts.names


def test_a_missing_language_is_answered_with_those_there_are():
    with pytest.raises(InvalidInput, match=r"'fr'.*de, en"):
        compiled(':c1 skos:prefLabel "cat"@en, "Katze"@de .', language="fr")
    _, report = compiled(':Cat skos:prefLabel "Katze"@de .', language="fr")
    assert "Choose one of: de" in report.warnings[0]


def classes(*names):
    return "".join(f':{name} a owl:Class ; rdfs:label "{name}" .' for name in names)


def test_labels_that_mix_cases_on_purpose_are_kept():
    names = ["McDonald", "YouTube", "mRNA", "pH"]
    assert compiled(classes(*names))[0].names == names


def test_camel_case_labels_are_split():
    assert "book store" in compiled(classes("BookStore"))[0].labels.text
    concepts, _ = compiled(
        classes("BookStore", "PetStore", "ToyStore", "BusStop", "GasStation", "pH")
    )
    assert {"book store", "pH"} < set(concepts.names)


def test_synonyms_keep_their_scope():
    concepts, _ = compiled("""
        :short rdfs:subPropertyOf skos:altLabel .
        :c1 a owl:Class ; rdfs:label "cancer" ; oboinowl:hasExactSynonym "malignancy" ;
            :short "CA" ;
            oboinowl:hasBroadSynonym "tumour" ; oboinowl:hasRelatedSynonym "growth" .""")
    assert dict(zip(concepts.labels.text, concepts.labels.kind, strict=True)) == {
        "cancer": LabelKind.PREFERRED,
        "malignancy": LabelKind.ALTERNATIVE,
        "CA": LabelKind.ALTERNATIVE,
        "tumour": LabelKind.LOOSE,
        "growth": LabelKind.LOOSE,
    }
    assert not concepts.lexical


def test_senses_fill_the_rows_of_their_labels():
    concepts, _ = compiled("""
        :c1 a skos:Concept ; skos:prefLabel "Java"@en .
        :c2 a skos:Concept ; skos:prefLabel "swim"@en .
        :java lexinfo:partOfSpeech lexinfo:noun ;
            ontolex:canonicalForm [ ontolex:writtenRep "java"@en ] ;
            ontolex:sense [ ontolex:isLexicalizedSenseOf :c1 ; odx:senseNumber 2 ] .
        [] lexinfo:partOfSpeech lexinfo:verb ;
            ontolex:canonicalForm [ ontolex:writtenRep "swim"@en, "float"@en, "nager"@fr ] ;
            ontolex:sense [ ontolex:isLexicalizedSenseOf :c2 ; odx:senseNumber 1 ;
                odx:taggedCount 12 ] .""")
    found = concepts.labels
    assert list(zip(found.text, found.is_verb, found.rank, found.count, strict=True)) == [
        ("Java", False, 2, 0),
        ("swim", True, 1, 12),
        ("float", True, 1, 12),
    ]
    assert concepts.lexical
    assert concepts.names == ["Java", "swim"]
