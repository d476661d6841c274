"""From a tree of nodes to a question that says every one of them: match phrases, plan a syntax tree, realise it."""
