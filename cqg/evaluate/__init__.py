"""BLEU, ROUGE-L and METEOR."""
