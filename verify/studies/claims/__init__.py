"""Families of instances from the literature."""
