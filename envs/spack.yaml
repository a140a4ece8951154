# What a cluster needs, for a site that builds its software with Spack 0.23 or later.
# docs/reference/compilers.md says how to use it, and how it was checked.
spack:
  specs:
    - gcc@13.3.0 +binutils
    - "apptainer@1.3: ~suid" # an ordinary account cannot install it setuid
    - papi
    - python@3.12
  view: true
  concretizer:
    unify: when_possible
    targets:
      granularity: generic
  packages:
    all:
      # These run on compute nodes too, whose processor may be older than the login node's.
      target: [x86_64]
  config:
    # Spack 1 marks GCC 13.3.0 as deprecated.
    deprecated: true
