"""The `urlcore` command: canonicalises the URLs in files and streams."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from urlcore.cli.arguments import parse_arguments
from urlcore.cli.messages import Failure, crash_message, say
from urlcore.cli.process import prepare_process
from urlcore.cli.run import run

FINE, BAD_ROWS, FAILED = 0, 1, 2
# The statuses that a shell gives to a process ended by SIGINT and by SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    prepare_process()
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        with _unwinding_on_termination():
            report = run(arguments)
    except Failure as failure:
        say(str(failure))
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except Exception as error:  # Python's own status for it is 1, which here means "written".
        say(crash_message(error))
        return FAILED
    for message in report.messages():
        say(message)
    return BAD_ROWS if report.bad_rows and arguments.errors == "raise" else FINE


@contextmanager
def _unwinding_on_termination() -> Iterator[None]:
    """Let `kill` and a closed terminal clean up an unfinished output, as Ctrl-C does."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    caught = []
    with suppress(ValueError):  # Only the main thread may handle signals.
        for number in known:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda number, frame: sys.exit(128 + number))
                caught.append(number)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
