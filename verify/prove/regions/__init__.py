"""Hulls, facets and centres of regions, and the witnesses for them."""
