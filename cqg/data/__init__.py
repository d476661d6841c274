"""From public datasets and users' own pairs to training data."""
