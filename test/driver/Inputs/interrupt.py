"""Sends each signal to the command given, once it has a worker. Both must end."""

import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

PATIENCE = 60

for ending in [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]:
    # A shell starts its background jobs with SIGINT ignored.
    run = subprocess.Popen(sys.argv[1:], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not (workers := Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()):
        assert run.poll() is None, "it ended before it had a worker"
        time.sleep(0.01)
    worker = os.pidfd_open(int(workers[0]))
    run.send_signal(ending)
    assert run.wait(PATIENCE) == -ending, f"status {run.returncode} after {ending.name}"
    if not select.select([worker], [], [], PATIENCE)[0]:
        signal.pidfd_send_signal(worker, signal.SIGKILL)
        sys.exit(f"the worker outlived {ending.name}")
