"""The checkers. They decide in rational and ball arithmetic only (docs/soundness.md)."""
