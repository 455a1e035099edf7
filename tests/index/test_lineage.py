import numpy as np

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
