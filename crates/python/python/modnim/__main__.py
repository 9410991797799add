"""The `modnim` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line, and returns its exit code."""
    # Ctrl-C is the command's to handle. If it is ignored, as in a background job, it stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["modnim", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
