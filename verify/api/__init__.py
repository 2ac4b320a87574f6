"""The public functions. ``verify`` lists them, and loads each on first use."""
