"""From raw samples to estimates, intervals and tests."""
