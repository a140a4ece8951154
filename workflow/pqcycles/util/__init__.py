"""General helpers that know nothing about cryptography or measuring."""
