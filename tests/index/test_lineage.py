import numpy as np

import ontodex
from ontodex.clustering.continuity import trace


def by_label(clustering):
    return {one.automatic_label: one for one in clustering.clusters}


def test_overlap_tells_same_split_and_merged_clusters_apart():
    old = np.repeat([0, 1, 1, 2, 3, -1], [10, 7, 3, 8, 2, 5])
    new = np.repeat([4, 0, 1, 2, 2, 3], [10, 7, 3, 8, 2, 5])
    assert trace(old, new) == ({4: 0, 0: 1, 2: 2}, {0: 1, 1: 1}, {2: [2, 3]})


def test_a_rerun_keeps_keys_and_names_although_ids_change(news):
    first = news.cluster(k=6)
    wheat = by_label(first)["wheat"]
    first.update(labels={wheat.id: "Bread"})
    news.add([{"id": n, "text": f"Wheat from farm {n}"} for n in range(5)])
    second = news.cluster(k=6)
    assert (second.clusters[0].label, second.clusters[0].key) == ("Bread", wheat.key)
    lineage = second.info().lineage
    assert (lineage.previous, len(lineage.kept), lineage.new, lineage.gone) == (first.id, 6, [], [])


def test_a_split_and_a_merge_are_reported(news):
    six = news.cluster(k=6)
    [split] = six.split(2).info().lineage.split
    assert (split.key, len(split.into)) == (six.clusters[2].key, 2)
    six.update(publish=True)
    lineage = six.cut(5).info().lineage
    [merge] = lineage.merged
    assert [one.key for one in lineage.gone] == [key for key in merge.keys if key != merge.into]


def test_a_name_comes_back_when_a_swap_is_undone(news):
    first = news.cluster(k=6)
    copper = by_label(first)["copper"]
    first.update(labels={copper.id: "Red metal"})
    news.use("places")
    assert "Red metal" not in [one.label for one in news.clustering().clusters]
    assert "Red metal" in [one.label for one in news.clustering().info().lineage.gone]
    news.use("commodities")
    again = by_label(news.clustering())["copper"]
    assert (again.label, again.key) == ("Red metal", copper.key)


def test_most_keys_are_kept_when_a_twentieth_more_stories_arrive(index, data):
    documents = ontodex.read_documents(data / "corpora/reuters-21578.jsonl.gz")
    news, first = index.collection("reuters"), int(len(documents) / 1.05)
    news.add(documents[:first], minimal=True)
    before = {one.key for one in news.cluster(60).clusters}
    news.add(documents[first:], minimal=True)
    assert len(before & {one.key for one in news.cluster(60).clusters}) >= 0.8 * 60


def test_a_rerun_keeps_an_arbitrary_border_and_still_finds_a_new_topic(index):
    random = np.random.default_rng(0)

    def texts(topic, count):
        words = [f"{topic}{letter}{other}x" for letter in "bcdfg" for other in "hklmn"]
        return [" ".join(random.choice(words, 12)) for _ in range(count)]

    notes = index.collection("notes", ontology=None)
    notes.add(texts("even", 300))
    notes.cluster(4)
    notes.add(texts("even", 15))
    assert len(notes.cluster(4, resume=False, publish=False).info().lineage.kept) < 4
    assert len(notes.cluster(4).info().lineage.kept) == 4
    posted = notes.add(texts("novel", 30)).documents
    info = notes.cluster(4).info()
    [cluster] = {notes.get(one.id).cluster for one in posted}
    assert (info.clusters[cluster].size, info.lineage.new) == (30, [info.clusters[cluster].key])
    assert len(info.lineage.kept) == 3


def test_a_name_does_not_pass_to_a_cluster_that_cuts_across_it(index):
    pairs = [(goods, place) for goods in ("Coffee", "Copper") for place in ("Brazil", "Kenya")]
    notes = index.collection("notes", ontology="commodities")
    notes.add([f"{goods} from {place}, lot {n}" for goods, place in pairs for n in range(5)])
    notes.cluster(2).update(labels={0: "First desk", 1: "Second desk"})
    notes.use("places")
    assert sorted(one.label for one in notes.clustering().clusters) == ["Brazil", "Kenya"]
    notes.use("commodities")
    assert sorted(one.label for one in notes.clustering().clusters) == ["First desk", "Second desk"]
