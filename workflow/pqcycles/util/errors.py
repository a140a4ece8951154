"""The two ways to stop, each with a message for the user and no traceback."""

import errno


class Failure(Exception):
    """Something went wrong that is not the input's fault."""

    exit_status = 1


class BadInput(Failure):
    """The message names the file or option, the cause and the fix."""

    exit_status = 2


def describe_os_error(error: OSError) -> Failure:
    place = f"{error.filename}: " if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Failure(
            f"{place}the disk is full. Free some space and give the same command again; "
            "finished jobs are kept."
        )
    return Failure(f"{place}{error.strerror or error}")
