"""Files and archives in any supported format, as one batch of documents."""

from collections.abc import Sequence

from ontodex_loaders.archives import Allowance, unpack
from ontodex_loaders.documents.document import DEFAULT_FIELDS, Batch, Fields, NoText, Skipped
from ontodex_loaders.documents.formats import format_of
from ontodex_loaders.documents.records import BatchBuilder, Records
from ontodex_loaders.errors import LoadError
from ontodex_loaders.source import Source


def read_documents(
    sources: Sequence[Source],
    *,
    fields: Fields = DEFAULT_FIELDS,
    skip_bad: bool = False,
    alone: bool = True,
) -> Batch:
    """Read every source, or raise a LoadError that names the first bad file or record.

    With `skip_bad`, those are listed in `skipped` instead. Files with nothing to index, such as
    pictures and scans, are always listed there, and are an error only if nothing else was read.
    Without `alone`, the sources are one part of a larger input.
    """
    builder = BatchBuilder(fields, skip_bad)
    batch = builder.batch
    allowance = Allowance(sum(len(source.data) for source in sources))
    for source in sources:
        try:
            files = unpack(source, prefixed=len(sources) > 1 or not alone, allowance=allowance)
        except LoadError as error:
            builder.reject(source.name, error)
            continue
        if not files:
            batch.skipped.append(Skipped(source.name, "the archive holds no files."))
        for file in files:
            for part in _parts(file, fields, builder):
                if isinstance(part, Skipped):
                    batch.skipped.append(part)
                else:
                    builder.add(part)
    if alone and batch.skipped and not batch.documents and not skip_bad:
        first, others = batch.skipped[0], batch.skipped[1:]
        names = ", ".join(other.where for other in others[:10]) + ", ..." * (len(others) > 10)
        raise LoadError(f"{first.where}: {first.cause}" + f" Also unread: {names}" * bool(others))
    return batch


def _parts(file: Source, fields: Fields, builder: BatchBuilder) -> list[Records | Skipped]:
    try:
        return list(format_of(file, fields).read(file, fields))
    except NoText as error:
        return [Skipped(file.name, str(error))]
    except LoadError as error:
        builder.reject(file.name, error)
        return []
