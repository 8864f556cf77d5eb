"""One row of a comparison. It is run as a script and loads only the core, so that it starts quickly."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(__file__))
    # An engine that has overrun its limit may still be running, so exit without cleaning up.
    os._exit(__import__("_core").main(sys.argv, []))
