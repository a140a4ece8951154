rule harness:
    """Compile the program that gates and times every build."""
    input:
        wiring.harness_toolchain,
    output:
        receipts.HARNESS,
    log:
        "logs/harness.log",
    localrule: True
    shell:
        "{STEP:q} harness &>{log}"


rule build:
    """Compile every variant of one scheme, with each compiler."""
    input:
        receipts.HARNESS,
        wiring.sources_and_toolchains,
    output:
        touch(receipts.SCHEME_BUILT),
    log:
        "logs/build/{scheme}.log",
    localrule: not wiring.plan.submission.submit_builds
    threads: wiring.build_threads
    resources:
        **wiring.build_resources(),
    shell:
        "{STEP:q} build {wildcards.scheme} {threads} &>{log}"


rule built:
    """Build everything that is still to be measured, and measure nothing."""
    input:
        receipts.DESCRIBED,
        wiring.pending_builds,
    output:
        touch(receipts.BUILT),
    log:
        "logs/built.log",
    localrule: True
