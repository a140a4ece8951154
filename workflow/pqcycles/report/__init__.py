"""From tables to files, figures and the paper."""
