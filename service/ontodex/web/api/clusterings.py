"""Running, reading and publishing clusterings."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from ontodex.index.clusterings import ClusteringEntry, ClusteringInfo
from ontodex.index.memberships import Assignment
from ontodex.index.requests import MAX_PAGE, ClusteringChanges, ClusteringRequest, Page, Paging
from ontodex.index.stored import StoredClustering, StoredComparison
from ontodex.pipeline.evaluation import Evaluation
from ontodex.pipeline.lattices import Entry, LatticeNode
from ontodex.pipeline.model import SIMILAR
from ontodex.pipeline.pictures import ClusterMap, TreeInfo
from ontodex.settings import MAX_CLUSTERS, Settings
from ontodex.web.routing import Call, Download, Routes

routes = Routes()

_ONE = "/collections/{c}/clusterings/{clustering}"


class LatticeChoice(Settings):
    cluster: tuple[int, ...] | None = Field(
        default=None, description="Only these clusters. Repeat it for each."
    )
    branch: str | None = Field(default=None, description="Only this branch, by IRI or label.")
    theta: float | None = Field(
        default=None, ge=0, le=1, description="Only the terms above this weight."
    )
    min_support: int | None = Field(
        default=None, ge=0, le=MAX_CLUSTERS, description="Only nodes with this many clusters."
    )
    format: Literal["json", "cxt", "dot"] = "json"


class TreeChoice(Settings):
    documents: bool = Field(default=False, description="Go down to an agglomerative run's leaves.")


class MapChoice(Settings):
    threshold: float = Field(default=SIMILAR, ge=0, le=1, description="The least cosine of a link.")


class Members(Paging):
    cluster: int | None = Field(
        default=None, description="Only this cluster, strongest first; -1 for the unplaced."
    )


class Classes(Settings):
    field: str = Field(description="The metadata field that holds each document's class.")


class Moves(Settings):
    limit: int = Field(default=100, ge=0, le=MAX_PAGE, description="Documents to list in a flow.")
    gamma: bool = Field(default=True, description="Measure gamma, which reads the documents.")


class Publishing(Settings):
    publish: bool = Field(default=True, description="Make it the current clustering.")


class Cut(Publishing):
    k: int = Field(ge=1, le=MAX_CLUSTERS, description="The number of clusters.")


class Split(Cut):
    cluster: int = Field(description="The cluster to split.")
    k: int = Field(default=2, ge=2, le=MAX_CLUSTERS, description="The number of its parts.")


@dataclass(frozen=True)
class SupportedNode(LatticeNode):
    support: int  # the size of its extent


@dataclass(frozen=True)
class LatticeInfo:
    objects: list[Entry]
    attributes: list[Entry]
    nodes: list[SupportedNode]
    is_iceberg: bool
    min_support: int


def _stored(call: Call, c: str, clustering: str) -> StoredClustering:
    return call.index.collection(c).clustering(clustering)


def _created(call: Call, c: str, made: StoredClustering) -> ClusteringInfo:
    call.status = 201
    info = made.info()
    call.index.collection(c).prepare_sparql()
    return info


@routes("POST /collections/{c}/clusterings", cost="long", creates=True)
def run_clustering(call: Call, c: str, body: ClusteringRequest) -> ClusteringInfo:
    """Cluster the collection, or what a search finds in it."""
    return _created(call, c, call.index.collection(c).run(body, call.progress))


@routes(
    "POST /collections/{c}/models", cost="long", takes=("application/octet-stream",), creates=True
)
def load_model(call: Call, c: str, query: Publishing) -> ClusteringInfo:
    """Keep the `model.zip` of a run over files as a clustering, and place the documents in it."""
    collection, data = call.index.collection(c), call.files[0].data
    made = collection.load_model(data, publish=query.publish, progress=call.progress)
    return _created(call, c, made)


@routes("GET /collections/{c}/clusterings")
def list_clusterings(call: Call, c: str, query: Paging) -> Page[ClusteringEntry]:
    """List the kept clusterings, newest first."""
    return call.index.collection(c).clusterings(offset=query.offset, limit=query.limit)


@routes(f"GET {_ONE}")
def get_clustering(call: Call, c: str, clustering: str) -> ClusteringInfo:
    """A clustering's clusters, settings, quality, drift and lineage."""
    return _stored(call, c, clustering).info()


@routes(f"PATCH {_ONE}")
def update_clustering(
    call: Call, c: str, clustering: str, body: ClusteringChanges
) -> ClusteringInfo:
    """Publish, pin or name a clustering, or name its clusters."""
    return _stored(call, c, clustering).update(**body.model_dump(exclude_unset=True))


@routes(f"DELETE {_ONE}")
def delete_clustering(call: Call, c: str, clustering: str) -> None:
    """Delete a clustering."""
    _stored(call, c, clustering).delete()


@routes(f"GET {_ONE}/lattice", cost="query", gives=("text/plain", "text/vnd.graphviz"))
def get_lattice(
    call: Call, c: str, clustering: str, query: LatticeChoice
) -> LatticeInfo | Download:
    """The concept lattice of all clusters, of some, or over one branch of the ontology."""
    choice = query.model_dump(exclude={"cluster", "format"})
    lattice = _stored(call, c, clustering).lattice_of(query.cluster, **choice)
    if query.format == "cxt":
        return Download("text/plain", lattice.to_cxt().encode(), "lattice.cxt")
    if query.format == "dot":
        return Download("text/vnd.graphviz", lattice.to_dot().encode(), "lattice.dot")
    return LatticeInfo(**lattice.as_dict())


@routes(f"GET {_ONE}/tree")
def get_tree(call: Call, c: str, clustering: str, query: TreeChoice) -> TreeInfo:
    """The tree above the clusters, or the dendrogram of the documents."""
    return _stored(call, c, clustering).tree(documents=query.documents)


@routes(f"GET {_ONE}/map")
def get_map(call: Call, c: str, clustering: str, query: MapChoice) -> ClusterMap:
    """The clusters in a plane, with links between similar ones."""
    return _stored(call, c, clustering).map(query.threshold)


@routes(f"GET {_ONE}/assignments")
def list_assignments(call: Call, c: str, clustering: str, query: Members) -> Page[Assignment]:
    """Each document's cluster, strength and runners-up."""
    return _stored(call, c, clustering).assignments(**query.model_dump())


@routes(f"GET {_ONE}/evaluation", cost="query")
def evaluate_clustering(call: Call, c: str, clustering: str, query: Classes) -> Evaluation:
    """Purity, inverse purity, NMI, ARI and a confusion table, against a metadata field."""
    return _stored(call, c, clustering).evaluate(query.field)


@routes(f"GET {_ONE}/compare/{{other}}", cost="long")
def compare_clusterings(
    call: Call, c: str, clustering: str, other: str, query: Moves
) -> StoredComparison:
    """Gamma, ARI and which documents went where."""
    return _stored(call, c, clustering).compare(other, **query.model_dump())


@routes(f"POST {_ONE}/cut", cost="long", creates=True)
def cut_clustering(call: Call, c: str, clustering: str, body: Cut) -> ClusteringInfo:
    """A new clustering at another level of this one's tree."""
    return _created(call, c, _stored(call, c, clustering).cut(**body.model_dump()))


@routes(f"POST {_ONE}/split", cost="long", creates=True)
def split_cluster(call: Call, c: str, clustering: str, body: Split) -> ClusteringInfo:
    """A new clustering in which one cluster is split further."""
    return _created(call, c, _stored(call, c, clustering).split(**body.model_dump()))
