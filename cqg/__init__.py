"""Turns knowledge-graph queries into English questions. Start at `cqg.runtime.Generator`."""
