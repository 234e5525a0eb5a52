"""The `tabiya` program."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would only take note of Ctrl-C, for when the program has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_program(_native.__file__, ["tabiya", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
