"""Reads files from outside in worker processes, where a parser that crashes or hangs costs one
request."""

from collections.abc import Sequence
from functools import partial

from ontodex.index.requests import IndexSettings
from ontodex.pipeline.files import read_batch
from ontodex.pipeline.ontology import Ontology, load_ontology, ontology_from
from ontodex.workers.child import memory_limit
from ontodex.workers.pool import Pool, Wording
from ontodex_loaders.documents.document import Batch, Fields
from ontodex_loaders.documents.formats import is_json
from ontodex_loaders.source import Source

_WORKERS = 4
_WORDING = Wording(
    work="Reading the files",
    prefix="parse",
    too_slow="Send fewer or smaller files",
    too_large="Send fewer or smaller files",
    crashed="One of them is probably damaged. Send them one by one to find it",
    busy="Too many uploads are being read",
)


class Parsers:
    def __init__(self, settings: IndexSettings) -> None:
        self._memory_mb = settings.parse_memory_mb
        self._pool = Pool(_WORKERS, __name__, _WORDING, settings.parse_seconds, self._memory_mb)

    def documents(self, sources: Sequence[Source], fields: Fields, skip_bad: bool) -> Batch:
        read = partial(read_batch, sources, fields, skip_bad)
        # JSON's parser has a limit on nesting and runs in linear time, and most posts are JSON.
        if all(is_json(source) for source in sources):
            return read()
        return self._pool.run(partial(_read, read, self._memory_mb))

    def ontology(self, sources: Sequence[Source], language: str | None) -> Ontology:
        """The worker leaves it compiled in the cache, where this process finds it."""
        self._pool.run(partial(_compile, sources, language, self._memory_mb))
        return load_ontology(sources, language=language)

    def close(self) -> None:
        self._pool.close()


def _read(read: partial[Batch], memory_mb: float) -> Batch:
    with memory_limit(memory_mb):
        return read()


def _compile(sources: Sequence[Source], language: str | None, memory_mb: float) -> None:
    with memory_limit(memory_mb):
        load_ontology(sources, language=language)
    ontology_from.cache_clear()
