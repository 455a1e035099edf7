"""Concept search: query -> terms -> postings -> ranked hits, snippets and counts."""
