"""Runs a command and says what it cost."""

import dataclasses
import os
import pathlib
import subprocess
import sys
import tempfile
import threading
import time


@dataclasses.dataclass
class Cost:
    cpu: float  # Seconds, with those of its child processes.
    wall: float
    megabytes: float  # The peak of the whole process tree.
    output: bytes = b""
    errors: bytes = b""


def resident_megabytes(pid):
    """Proportional set size: pages that processes share are counted once."""
    try:
        rollup = pathlib.Path(f"/proc/{pid}/smaps_rollup").read_text()
        children = pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text()
        own = int(rollup.split("Pss:")[1].split()[0]) / 1024
    except (OSError, IndexError):
        return 0
    return own + sum(map(resident_megabytes, children.split()))


def measure(*command, statuses=(0, 1)):
    command = [str(part) for part in command]
    samples, ended = [0], threading.Event()
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=output, stderr=errors)

        def watch():
            while not ended.wait(0.2):
                samples.append(resident_megabytes(process.pid))

        threading.Thread(target=watch).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - start
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in statuses:
            sys.stderr.buffer.write(output.read() + errors.read())
            sys.exit(f"{' '.join(command)} ended with status {process.returncode}")
        peak = max(*samples, usage.ru_maxrss / 1024)
        return Cost(usage.ru_utime + usage.ru_stime, wall, peak, output.read(), errors.read())
