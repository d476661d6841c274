"""The peer: T5-small under CTranslate2 int8, on one core, forced to 37 tokens in and 18 out."""

import random
from pathlib import Path

import ctranslate2

from benchmarks.common import seconds

MODEL = "google-t5/t5-small"
CONVERTED = Path("build/t5-small-int8")
TOKENS_IN, TOKENS_OUT, BATCH = 37, 18, 32


class Peer:
    def __init__(self) -> None:
        if not (CONVERTED / "model.bin").exists():
            ctranslate2.converters.TransformersConverter(MODEL).convert(str(CONVERTED), quantization="int8", force=True)
        self.translator = ctranslate2.Translator(str(CONVERTED), compute_type="int8", inter_threads=1, intra_threads=1)
        words = ["▁film", "▁country", "▁actor", "▁language", "▁of", "▁the", "▁capital", "▁team", "▁born", "▁year"]
        self.inputs = [[*random.Random(row).choices(words, k=TOKENS_IN - 1), "</s>"] for row in range(BATCH)]

    def seconds_each(self, beam: int, batch: int = BATCH) -> float:
        """Tokenizing is left out, which favours the peer."""
        options = {"beam_size": beam, "min_decoding_length": TOKENS_OUT, "max_decoding_length": TOKENS_OUT}
        return seconds(lambda: self.translator.translate_batch(self.inputs[:batch], **options), repeats=5) / batch
