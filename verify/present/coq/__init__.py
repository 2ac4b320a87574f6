"""A gap certificate as a proof for Coq."""
