"""Measurements of speed, scale and quality. Each writes its figures to results/."""
