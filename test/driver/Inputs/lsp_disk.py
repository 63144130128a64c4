"""Changes files on disk that the editor does not hold, and compares its marks with the command's findings."""

import os
import signal
import subprocess
from pathlib import Path

from lsp_client import Server

signal.alarm(300)  # An answer that never comes must fail, not hang.

FAULTY = "#define THREADS 1\n"
serve = Path("serve.cpp").read_text()


def write(name, text):
    Path(name).write_text(text)


def same_size_and_time():
    before = Path("second/size.h").stat()
    write("second/size.h", FAULTY)
    os.utime("second/size.h", ns=(before.st_atime_ns, before.st_mtime_ns))


def expect(count):
    assert len(server.edit("serve.cpp", serve)) == count
    assert subprocess.run(["pooltidy", "check"], capture_output=True).returncode == count


# The header changes after its reader is parsed, while the last file is held up in a pipe.
os.mkfifo("slow.h")
server = Server("-j1", "--no-cache", "--plain")
server.type("serve.cpp", serve, opening=True)
with open("slow.h", "w"):
    write("second/size.h", FAULTY)
    write("ready.h", "")
    os.replace("ready.h", "slow.h")
while len(server.marks("serve.cpp")) != 1:
    pass
write("second/size.h", "#define THREADS 4\n")
expect(0)

for change, undo in [
    (same_size_and_time, lambda: write("second/size.h", "#define THREADS 4\n")),
    (lambda: write("first/size.h", FAULTY), Path("first/size.h").unlink),
    (lambda: write("local.h", "#undef THREADS\n" + FAULTY), Path("local.h").unlink),
    (lambda: write("flags.rsp", "-DSPARE=-3"), lambda: write("flags.rsp", "-DSPARE=0")),
    (lambda: write("second/.pooltidy.yaml", "sizes: {threads: 1}"), Path("second/.pooltidy.yaml").unlink),
]:
    change()
    expect(1)
    undo()
    expect(0)

# A source that is gone takes its findings with it, without a word from the editor.
write("second/size.h", FAULTY)
expect(1)
Path("main.cpp").unlink()
assert "main.cpp" in server.warning()
assert server.edit("serve.cpp", serve) == []
server.process.stdin.close()
server.process.wait()
