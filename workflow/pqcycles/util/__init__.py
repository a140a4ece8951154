"""Plumbing that knows nothing of cryptography or measuring."""
