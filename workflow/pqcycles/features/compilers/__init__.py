"""What flags, compilers and instruction sets do to the same code."""
