"""The checkers for uniform data (Lemmas 15 to 17 of docs/soundness.md)."""
