"""Holds each layer's compile command to the table in docs/architecture.md.

usage: layers.py ROOT BUILD
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

root, build = map(Path, sys.argv[1:])
table = (root / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
sees = {}
for layer, below in re.findall(r"^\| `(\w+)` \|([^|]*)\|", table, re.M):
    sees[layer] = {layer}.union(*(sees[each] for each in re.findall(r"\w+", below)))
entries = {
    found[1]: entry
    for entry in json.loads((build / "compile_commands.json").read_text())
    if (found := re.search(r"/pooltidy-(\w+)\.dir/", entry["command"]))
}
assert "rules" in sees and sees.keys() == entries.keys(), sees.keys() ^ entries.keys()


def preprocess(layer, headers):
    words = shlex.split(entries[layer]["command"])
    source = "".join(f'#include "{header}"\n' for header in headers)
    command = [*words[: words.index("-o")], "-M", "-xc++", "-"]
    return subprocess.run(command, input=source, cwd=entries[layer]["directory"], capture_output=True, text=True)


def headers_of(folder):
    return [f"{folder}/{header.name}" for header in (root / "checks" / folder).glob("*.h")]


for layer, seen in sees.items():
    allowed = preprocess(layer, [header for folder in seen for header in headers_of(folder)])
    assert allowed.returncode == 0, f"{layer}: {allowed.stderr}"
    others = sees.keys() - seen
    refused = preprocess(layer, [headers_of(folder)[0] for folder in others])
    named = set(re.findall(r"error: .*?(\w+)/ is not below", refused.stderr))
    assert refused.returncode != 0 and named == others, f"{layer} sees {others - named}"
