# Which tables and figures a run has depends on its study, so these rules write more than they list.


rule tables:
    """Analyse the raw samples, and write every table as CSV, Markdown and LaTeX."""
    input:
        receipts.DESCRIBED,
        wiring.pending_measurements,
    output:
        "tables/builds.csv",
        "tables/summary.csv",
        "tables/speedups.csv",
        touch(wiring.if_stale("tables")),
    log:
        "logs/tables.log",
    localrule: True
    shell:
        "{STEP:q} tables &>{log}"


rule figures:
    """Draw every figure."""
    input:
        rules.tables.output,
    output:
        "figures/captions.json",
        touch(wiring.if_stale("figures")),
    log:
        "logs/figures.log",
    localrule: True
    shell:
        "{STEP:q} figures &>{log}"


rule paper:
    """Typeset paper.pdf and report.html, and record their provenance."""
    input:
        rules.tables.output,
        rules.figures.output,
    output:
        "paper.pdf",
        "report.html",
        touch(wiring.if_stale("paper")),
    log:
        "logs/paper.log",
    localrule: True
    shell:
        "{STEP:q} paper &>{log}"


rule report:
    """Make the tables, the figures and the paper."""
    input:
        rules.paper.output,
    log:
        "logs/report.log",
