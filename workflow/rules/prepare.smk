# These run on the submitting host, since compute nodes often have no network.


rule describe:
    """Write the resolved study to run.json, and copy the files that it came from to inputs/."""
    output:
        touch(receipts.DESCRIBED),
    log:
        "logs/describe.log",
    localrule: True
    shell:
        "{STEP:q} describe &>{log}"


rule source:
    """Fetch one source tree into the cache, and verify its checksum."""
    output:
        receipts.SOURCE,
    log:
        "logs/source/{source}.log",
    localrule: True
    shell:
        "{STEP:q} source {wildcards.source} &>{log}"


rule toolchain:
    """Find one compiler, or build its image."""
    output:
        receipts.TOOLCHAIN,
    log:
        "logs/toolchain/{compiler}.log",
    localrule: True
    shell:
        "{STEP:q} toolchain {wildcards.compiler} &>{log}"
