"""The real sampler and driver on a simulated busy host. Its figures are never measurements."""
