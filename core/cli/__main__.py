"""`python -m core.cli` runs the command from a checkout that is not installed."""

import sys

from .main import main

if __name__ == "__main__":
    sys.exit(main())
