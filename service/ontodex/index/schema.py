"""The store's format. `MIGRATIONS[n]` takes format `n` to `n + 1`; a released one is final."""

APPLICATION_ID = 0x4F445831

_FORMAT_1 = """
CREATE TABLE ontology_versions (
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    previous INTEGER,                 -- the version that was active when this one came
    active INTEGER NOT NULL,
    created TEXT NOT NULL,
    digest TEXT NOT NULL,
    language TEXT NOT NULL,
    report TEXT NOT NULL,
    PRIMARY KEY (name, version)
) STRICT;

CREATE TABLE ontology_files (
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    file TEXT NOT NULL,
    data BLOB NOT NULL,
    FOREIGN KEY (name, version) REFERENCES ontology_versions ON DELETE CASCADE
) STRICT;
CREATE INDEX files_by_version ON ontology_files (name, version);

CREATE TABLE collections (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    created TEXT NOT NULL,
    reading TEXT NOT NULL,            -- ontology versions and settings
    generation TEXT NOT NULL,         -- new whenever every document's concepts may have changed
    revision INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    counted INTEGER NOT NULL,         -- how many documents there were at the statistics
    current INTEGER REFERENCES clusterings ON DELETE SET NULL,
    keys INTEGER NOT NULL             -- how many cluster keys it has given out
) STRICT;

CREATE TABLE statistics (
    collection INTEGER PRIMARY KEY REFERENCES collections ON DELETE CASCADE,
    last INTEGER NOT NULL,            -- the highest number of a document that counts
    texts INTEGER,
    frequencies BLOB                  -- JSON, by concept IRI; null while they can be counted again
) STRICT;

CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- new whenever the title or text changes
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    metadata BLOB NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (collection, id)
) STRICT;
CREATE INDEX documents_by_revision ON documents (collection, revision);

-- With `documents.revision`, the log that derived data catches up from, within one generation.
CREATE TABLE deletions (
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (collection, revision, id)
) STRICT, WITHOUT ROWID;

-- By the document's id, so that they outlast a change to its text.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    action TEXT NOT NULL,
    document TEXT,                    -- null for a change to labels
    label TEXT,
    concept TEXT,
    origin TEXT NOT NULL,
    by TEXT,
    created TEXT NOT NULL
) STRICT;
CREATE INDEX corrections_by_document ON corrections (collection, document);

-- The replacements that any version has stated for the concepts of corrections.
CREATE TABLE heirs (
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    concept TEXT NOT NULL,
    heir TEXT NOT NULL,
    UNIQUE (collection, concept, heir)
) STRICT;

CREATE TABLE clusterings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    created TEXT NOT NULL,
    name TEXT,
    pinned INTEGER NOT NULL DEFAULT 0,
    relabelled INTEGER NOT NULL DEFAULT 0,  -- a person named a cluster in this very clustering
    stamp INTEGER NOT NULL DEFAULT 0, -- grows when a name or a size changes
    redacted INTEGER NOT NULL DEFAULT 0,  -- how many deleted documents' words were taken out
    query TEXT,                       -- the search that chose its documents, if not all
    documents INTEGER NOT NULL,
    reading TEXT NOT NULL,
    settings TEXT NOT NULL,
    lineage TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX clusterings_by_collection ON clusterings (collection);

CREATE TABLE models (
    clustering INTEGER PRIMARY KEY REFERENCES clusterings ON DELETE CASCADE,
    summary BLOB NOT NULL,            -- JSON
    space BLOB NOT NULL,              -- JSON
    arrays BLOB NOT NULL              -- .npz
) STRICT;

CREATE TABLE clusters (
    clustering INTEGER NOT NULL REFERENCES clusterings ON DELETE CASCADE,
    cluster INTEGER NOT NULL,
    size INTEGER NOT NULL,
    key INTEGER,                      -- the same in every run that has this cluster
    name TEXT,                        -- the label that a person gave it, here or in an earlier run
    PRIMARY KEY (clustering, cluster)
) STRICT, WITHOUT ROWID;

CREATE TABLE memberships (
    clustering INTEGER NOT NULL REFERENCES clusterings ON DELETE CASCADE,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    arrived INTEGER NOT NULL,         -- it was placed after the run
    cluster INTEGER NOT NULL,         -- -1 for none, here and in the runners-up
    second INTEGER NOT NULL,
    third INTEGER NOT NULL,
    strength REAL NOT NULL,
    second_strength REAL NOT NULL,
    third_strength REAL NOT NULL,
    PRIMARY KEY (clustering, document)
) STRICT, WITHOUT ROWID;
CREATE INDEX memberships_by_document ON memberships (document);
CREATE INDEX memberships_by_strength ON memberships (clustering, cluster, strength DESC);

CREATE TRIGGER member_arrives AFTER INSERT ON memberships WHEN NEW.arrived BEGIN
    UPDATE clusters SET size = size + 1 WHERE (clustering, cluster) = (NEW.clustering, NEW.cluster);
    UPDATE clusterings SET stamp = stamp + 1 WHERE id = NEW.clustering;
END;

CREATE TRIGGER member_leaves AFTER DELETE ON memberships BEGIN
    UPDATE clusters SET size = size - 1 WHERE (clustering, cluster) = (OLD.clustering, OLD.cluster);
    UPDATE clusterings SET stamp = stamp + 1 WHERE id = OLD.clustering;
END;

CREATE TABLE jobs (
    id TEXT NOT NULL UNIQUE,
    task TEXT NOT NULL,
    created TEXT NOT NULL,
    status TEXT NOT NULL,
    outcome BLOB                      -- JSON: the result, or the error's kind and message
) STRICT;
"""

MIGRATIONS = [_FORMAT_1]
FORMAT = len(MIGRATIONS)
