"""What people use today. Each takes texts, k and a seed, and gives each text's cluster."""

from typing import Any

from sklearn.cluster import BisectingKMeans, KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

VOCABULARY = {"stop_words": "english", "min_df": 2, "max_df": 0.5}


def tfidf(texts: list[str]) -> Any:
    return TfidfVectorizer(**VOCABULARY, sublinear_tf=True).fit_transform(texts)


def bisecting(texts: list[str], k: int, seed: int) -> Any:
    return BisectingKMeans(k, random_state=seed).fit_predict(tfidf(texts))


def lsa(texts: list[str], k: int, seed: int) -> Any:
    reduced = TruncatedSVD(100, random_state=seed).fit_transform(tfidf(texts))
    return KMeans(k, random_state=seed).fit_predict(normalize(reduced))


def bottleneck(texts: list[str], k: int, seed: int) -> Any:
    from sib import SIB

    counts = CountVectorizer(**VOCABULARY).fit_transform(texts)
    return SIB(n_clusters=k, random_state=seed, n_jobs=-1).fit(counts).labels_


def average_linkage(texts: list[str], k: int, seed: int) -> Any:
    import fastcluster
    from scipy.cluster.hierarchy import fcluster
    from scipy.spatial.distance import squareform
    from sklearn.metrics.pairwise import cosine_distances

    distances = squareform(cosine_distances(tfidf(texts)), checks=False)
    return fcluster(fastcluster.linkage(distances, "average", preserve_input=False), k, "maxclust")
