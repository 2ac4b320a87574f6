"""The sources' statements and experiments."""
