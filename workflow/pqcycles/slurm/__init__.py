"""What we ask of SLURM ourselves; Snakemake's plugin submits."""
