"""Untrusted proposals. Nothing here decides: the kernel checks whatever comes out."""
