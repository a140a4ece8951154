"""Times two versions of a source against each other, in the same processes."""
