"""The paired protocol: where, what and how long to sample."""
