"""The checkers for a whole range of a parameter (Lemmas 13 and 14 of docs/soundness.md)."""
