"""The pass that runs a scheme on several threads at once."""
