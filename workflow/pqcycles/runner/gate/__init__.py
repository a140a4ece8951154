"""The checks that a build passes before it is timed."""
