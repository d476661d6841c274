"""Plans a question's syntax tree. Every choice is made here, and each option says the same."""
