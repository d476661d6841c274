"""What the search must and may write for a tree, and the faults for which its wording is rejected."""
