"""usage: browse.py REPORT; opens the report in Chromium, and prints what browse.html sees there."""

import html
import os
import pathlib
import re
import subprocess
import sys
import tempfile

frame = pathlib.Path(__file__).with_suffix(".html").resolve().as_uri()
report = pathlib.Path(sys.argv[1]).resolve().as_uri()
flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom""".split()
if os.geteuid() == 0:
    flags.append("--no-sandbox")  # Chromium refuses to start as root without it.
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
    command = ["chromium", *flags, f"--user-data-dir={profile}", f"{frame}#{report}"]
    page = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=300).stdout
print(html.unescape(re.search(r"<output>(.*)</output>", page, re.S)[1]))
