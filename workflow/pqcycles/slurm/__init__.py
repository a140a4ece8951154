"""Checks and queries of SLURM. Jobs are submitted by Snakemake's plugin."""
