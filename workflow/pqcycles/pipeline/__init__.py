"""The Python side of the Snakemake workflow: what the rules need, and the steps that they run."""
