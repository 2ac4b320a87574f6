"""How many uniform comparisons the Bradley-Terry rule needs (docs/samples.md)."""
