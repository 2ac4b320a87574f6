"""Leaderboards, and how few dropped votes can change the leader."""
