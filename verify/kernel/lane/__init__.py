"""The lane that checks large arrays of floats with NumPy. docs/floats.md has its proof."""
