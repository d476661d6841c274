"""Apache Beam jobs."""
