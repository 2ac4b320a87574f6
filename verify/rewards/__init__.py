"""Turns proposals into witnesses, and the kernel's findings into certificates."""
