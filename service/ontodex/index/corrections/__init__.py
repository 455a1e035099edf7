"""People's decisions about subjects and labels, which outlast every re-indexing."""
