"""The experiments of the sources, as figures and tables of numbers."""
