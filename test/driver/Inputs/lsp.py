"""Talks to 'pooltidy lsp' in the shop, message by message."""

import signal
import subprocess
from pathlib import Path

from lsp_client import Server

signal.alarm(300)  # An answer that never comes must fail, not hang.

pricing, main = Path("pricing.cpp").read_text(), Path("main.cpp").read_text()
server = Server("--stdio", start=False)
assert server.ask("shutdown")["error"]["code"] == -32002
server.start()
[mark] = server.edit("pricing.cpp", pricing, opening=True)
assert server.ask("initialize")["error"]["code"] == -32600

for kinds, count in [(["quickfix"], 1), (["refactor", "source.organizeImports"], 0)]:
    actions = server.ask("textDocument/codeAction", textDocument={"uri": Path("pricing.cpp").absolute().as_uri()},
                         context={"diagnostics": [mark], "only": kinds})
    assert len(actions["result"]) == count, actions

# Columns count UTF-16 units.
[mark] = server.edit("pricing.cpp", pricing.replace("  pool_.drain", "/*é😀*/pool_.drain"))
assert mark["range"]["start"] == {"line": 6, "character": 13}, mark

# Malformed messages.
for body in [b"{", b"[]", b'{"jsonrpc": "1.0"}', b'{"jsonrpc": "2.0"}', b"\xff\xfe"]:
    server.write(body)
server.send(method="textDocument/didChange", params={"textDocument": 3})
server.send(id=1, method="textDocument/codeAction", params=[])
assert "error" in server.until(lambda message: message.get("id") == 1 and "method" not in message)
server.send(id=2, method="textDocument/hover", params={})
assert server.until(lambda message: message.get("id") == 2 and "method" not in message)["error"]["code"] == -32601

# Half-typed code in one file does not clear a finding in another.
server.edit("main.cpp", main, opening=True)
server.type("main.cpp", main.replace("pricing(requests);", "pricing(requ"))
assert len(server.edit("pricing.cpp", pricing)) == 1
server.edit("main.cpp", main)

# Of a burst of edits, most are dropped and the last is answered.
server.seen.clear()
for blank_lines in range(1, 201):
    server.type("pricing.cpp", "\n" * blank_lines + pricing)
assert server.marks("pricing.cpp", server.version)[0]["range"]["start"]["line"] == 206
assert sum("pricing.cpp" in message.get("params", {}).get("uri", "") for message in server.seen) < 100

# An edit to a header parses both sources again, and shows its progress.
server.seen.clear()
server.edit("pool.h", Path("pool.h").read_text() + "\n", opening=True)
stages = [message["params"]["value"]["kind"] for message in server.seen if message.get("method") == "$/progress"]
assert stages == ["begin", "end"], stages

assert "not analysed" in server.edit("stray.cpp", "", opening=True)[0]["message"]

# Settings are read again when they change.
settings = Path(".pooltidy.yaml").read_text()
Path(".pooltidy.yaml").write_text("chekcs: none\n")
server.disk_changed()
assert ".pooltidy.yaml:1:1: unknown key 'chekcs'" in server.warning()
Path(".pooltidy.yaml").write_text(settings + "checks: -pool-nested-wait\n")
assert server.edit("pricing.cpp", pricing) == []
Path(".pooltidy.yaml").write_text(settings)

server.send(id=3, method="shutdown")
assert server.ask("textDocument/codeAction")["error"]["code"] == -32600
server.send(method="exit")
assert server.process.wait() == 0

# With no database it says how to make one, and starts when there is one.
subprocess.run(["git", "init", "-q"], check=True)
Path("build").rename("later")
server = Server()
assert "cmake -B build" in server.warning()
Path("later").rename("build")
server.disk_changed()
assert len(server.marks("pricing.cpp")) == 1
server.process.stdin.close()
assert server.process.wait() == 1
