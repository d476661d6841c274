"""From a knowledge graph to training data for question answering."""
