"""Regions of consistent preference vectors, their centres, and the learner built on them."""
