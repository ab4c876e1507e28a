"""`foreword-ls`: the language server, on standard input and output."""

import argparse
import gc
import os
import sys

from foreword import __version__, blas

# The maximum time that a keystroke waits for the GIL while a background thread runs. Python's default is 5 ms.
_THREAD_SWITCH_INTERVAL_SECONDS = 0.0002


def main() -> None:
    parser = argparse.ArgumentParser(prog="foreword-ls", description="The Foreword language server.")
    parser.add_argument("--stdio", action="store_true", help="use standard input and output (the only transport)")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    parser.parse_args()

    # Redirect standard output to standard error, so that a library's output cannot corrupt the protocol stream.
    protocol_output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    blas.default_to_one_thread()
    sys.setswitchinterval(_THREAD_SWITCH_INTERVAL_SECONDS)

    # This import is most of the start-up time, and numpy must load after the BLAS setting above.
    # It creates many objects and no garbage, so the collector is disabled during it and skips them afterwards.
    gc.disable()
    from foreword_ls.handlers import create_server

    server = create_server()
    gc.freeze()
    gc.enable()
    server.serve_messages(sys.stdin.fileno(), protocol_output)


if __name__ == "__main__":
    main()
