"""Proposers for a leaderboard, and for both sides of its fragility."""
