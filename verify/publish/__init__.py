"""Figures, LaTeX, reports and bundles."""
