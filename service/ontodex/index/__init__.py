"""Collections, storage, search and jobs: the one owner of state."""
