# docs/how-to/run-on-a-cluster.md shows a site's profile, with a partition and an account.
executor: slurm
jobs: 64
latency-wait: 60
# In place of `sbatch --wrap`, which would let a shell expand a $ in a path.
slurm-pass-command-as-script: true
# The logs of failed jobs stay in the run folder.
slurm-delete-logfiles-older-than: 0
slurm-init-seconds-before-status-checks: 2
seconds-between-status-checks: 2
