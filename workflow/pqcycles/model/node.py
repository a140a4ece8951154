"""The name of the machine that this process runs on."""

import os
import socket


def this_node() -> str:
    return os.environ.get("SLURMD_NODENAME") or socket.gethostname().partition(".")[0]
