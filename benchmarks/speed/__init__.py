"""Times Ontodex beside its peers. `make bench` runs it."""
