"""usage: entries.py 'FILE|COMMAND'...

Writes build/compile_commands.json, for commands that run in the working directory.
"""

import json
import sys
from pathlib import Path

Path("build").mkdir(exist_ok=True)
entries = [
    {"directory": str(Path.cwd()), "file": file, "command": command}
    for file, command in (entry.split("|", 1) for entry in sys.argv[1:])
]
Path("build/compile_commands.json").write_text(json.dumps(entries))
