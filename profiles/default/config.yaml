# Snakemake applies this to every invocation of the Snakefile beside it.
# Profiles that say where jobs run are in config/profiles.
keep-going: true
show-failed-logs: true
# The default starts a solver for each choice, and no order of these jobs is better than another.
scheduler: greedy
# The workflow compares content itself, so a shorter list of inputs is no reason to run again.
rerun-triggers: mtime
# pqcycles holds a lock that cannot go stale, and its receipts are never half-written.
nolock: true
ignore-incomplete: true
