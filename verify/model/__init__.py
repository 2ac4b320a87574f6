"""Instances, certificates, exact numbers and losses: the data half of the trusted base."""
