"""Finding counterexamples and making them small. Floats screen, and the kernel decides."""
