"""The command `pqcycles`. It imports nothing until Ctrl-C can no longer print a traceback."""

import signal
import sys

_interruptions: list[int] = []


def _interrupt(number: int, _: object) -> None:
    _interruptions.append(number)
    raise KeyboardInterrupt


def main() -> None:
    try:
        signal.signal(signal.SIGINT, _interrupt)  # a shell ignores it in background commands
        signal.signal(signal.SIGTERM, _interrupt)
        from pqcycles.cli import app

        app.main()
    except BaseException as error:
        # A library that is interrupted while it loads may raise an error of its own instead.
        if not _interruptions and not isinstance(error, KeyboardInterrupt):
            raise
        sys.exit("pqcycles: interrupted. Finished jobs are kept, and the same command resumes.")


if __name__ == "__main__":
    main()
