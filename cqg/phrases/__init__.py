"""`cqg phrases`: a file of phrases for a graph's predicates, for its owner to edit."""
