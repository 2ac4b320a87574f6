"""The public result types, as plain data."""
