"""Compilers, and the images that hold them."""
