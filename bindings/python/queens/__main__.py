"""The `queens` command."""

import os
import signal
import sys
from typing import NoReturn

from . import _core
from ._requests import WORKER


def main() -> NoReturn:
    """Runs the command line on the process's arguments, and ends the process."""
    # The command handles Ctrl-C itself, because it may have something to save.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    os._exit(_core.main(["queens", *sys.argv[1:]], WORKER))


if __name__ == "__main__":
    main()
