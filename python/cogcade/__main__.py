"""The `cogcade` command."""

import signal
import sys

from cogcade import _native


def main() -> int:
    # Python's handler only sets a flag, which native code would never look at.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
