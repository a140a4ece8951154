# What a cluster needs, for a site that builds its software with Spack. docs/how-to/run-on-a-cluster.md
# says how to use it. It follows Spack's schemas and recipes, and has not been run.
spack:
  specs:
    - gcc@13.3.0 +binutils
    - apptainer@1.4 ~suid # an ordinary account cannot install it setuid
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
    # Spack's recipe marks GCC 13.3.0 as deprecated, since 13.4.0 came out.
    deprecated: true
