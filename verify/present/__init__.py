"""Results as text, HTML, LaTeX, figures and bundles."""
