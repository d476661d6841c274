"""The experiments of the Easy-to-Hard paper. Serving needs none of this."""
