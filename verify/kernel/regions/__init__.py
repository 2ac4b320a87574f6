"""The checkers for regions (docs/soundness.md, from Lemma 7)."""
