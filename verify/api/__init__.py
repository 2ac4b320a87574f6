"""The public functions and results. ``verify`` lists them, and loads each on first use."""
