"""What each variant of a scheme costs, and how much faster it is than the one before."""
