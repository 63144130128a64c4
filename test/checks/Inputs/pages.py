"""Analyses the C++ examples on each check's page and in docs/annotations.md.

usage: pages.py FOLDER

The page's check must report the lines marked "reported here". Nothing else may
be reported, except by hints that have other pages.
"""

import re
import subprocess
import sys
from pathlib import Path

from findings import ROOT, findings

MARK = "// reported here"

listing = subprocess.run(["pooltidy", "checks"], capture_output=True, text=True, check=True).stdout
pages = {check: ROOT / f"docs/checks/{check}.md" for check in re.findall(r"^pool[\w-]+", listing, re.M)}
lines, calls = [(None, '#include "pages.h"')], []
for check, page in [*pages.items(), (None, ROOT / "docs/annotations.md")]:
    examples = re.findall(r"^```cpp\n(.*?)^```", page.read_text(), re.M | re.S)
    if check and {MARK in example for example in examples} != {True, False}:
        sys.exit(f"{page} needs an example and a replacement")
    for example in examples:
        calls.append(f"example{len(calls)}()")
        lines += [(check, text) for text in [f"void {calls[-1]} {{", *example.splitlines(), "}"]]
lines.append((None, f"int main() {{ {', '.join(calls)}; }}"))

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
(folder / "pages.cpp").write_text("".join(text + "\n" for _, text in lines))
expected = {("pages.cpp", line, check) for line, (check, text) in enumerate(lines, 1) if MARK in text}
found = {(file, line, check) for file, line, _, check in findings(folder, ["pages.cpp"], "--checks=poolhint-*")
         if check.startswith("pool-") or (file == "pages.cpp" and check == lines[line - 1][0])}
for file, line, check in sorted(expected ^ found):
    print(f"{folder / file}:{line}: {check} is", "unexpected" if (file, line, check) in found else "missing")
sys.exit(not expected or expected != found)
