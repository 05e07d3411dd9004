"""What the tests share."""

import signal

import pytest


@pytest.fixture
def ctrl_c_soon():
    """Has a timer raise the same KeyboardInterrupt as Ctrl-C does, 50 ms after it is called."""
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda: signal.setitimer(signal.ITIMER_REAL, 0.05)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)
