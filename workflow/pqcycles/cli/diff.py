"""`pqcycles diff`"""

import secrets
import time
from pathlib import Path

import typer

from pqcycles.cli.compare import (
    require_own_folder,
    show_notices_and_files,
    show_table,
    write_comparison,
)
from pqcycles.cli.terminal import say
from pqcycles.diff.run import Request, run_diff
from pqcycles.exchange.compare.report.tables import change_table
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.lock import require_writable_cache
from pqcycles.util.progress import Reporter


def diff_versions(catalogue: Catalogue, request: Request, out: Path) -> None:
    """Standard output starts with the summary. Progress goes to standard error."""
    require_own_folder(out)
    require_writable_cache()
    folder = RunFolder(out / "runs" / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")
    result = run_diff(catalogue, request, folder, Reporter(None))
    write_comparison(result, folder.record(), out)
    ratios = result.tables["ratios"]
    say(result.summary, "bold")
    if not ratios.empty:
        show_table(change_table("", ratios, ratios))
    for table in result.details:
        show_table(table)
    show_notices_and_files(result, out)
    say(f"Samples:  {folder.path}")
    if result.failed:
        raise typer.Exit(1)
