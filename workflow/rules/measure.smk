rule measure:
    """Gate and time every outstanding scheme, with all of its variants, in one job on one node."""
    input:
        receipts.BUILT,
    output:
        touch(receipts.MEASURED),
    log:
        "logs/measure/{node}.{job}.log",
    threads: wiring.measure_threads
    resources:
        **wiring.measure_resources(),
    shell:
        "{STEP:q} measure {wildcards.node} {wildcards.job} &>{log}"
