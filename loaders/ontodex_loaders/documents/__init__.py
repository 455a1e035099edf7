"""Files, archives and records as documents."""
