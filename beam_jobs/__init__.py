"""cqg on Apache Beam. It needs the extra `beam`."""
