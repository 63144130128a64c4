"""A small client of 'pooltidy lsp', for a project in the working directory."""

import json
import subprocess
from pathlib import Path


class Server:
    def __init__(self, *options, start=True):
        self.process = subprocess.Popen(["pooltidy", "lsp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.seen = []
        self.version = 0
        if start:
            self.start()

    def start(self):
        self.send(id="start", method="initialize",
                  params={"rootUri": Path.cwd().as_uri(), "capabilities": {"window": {"workDoneProgress": True}}})
        self.until(lambda message: message.get("id") == "start")
        self.send(method="initialized", params={})

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def until(self, wanted):
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            message = json.loads(self.process.stdout.read(length + 2))
            self.seen.append(message)
            if message.get("method") == "window/workDoneProgress/create":
                self.send(id=message["id"], result=None)
            if wanted(message):
                return message

    def ask(self, method, **params):
        self.send(id=method, method=method, params=params)
        return self.until(lambda message: message.get("id") == method)

    def type(self, name, text, opening=False):
        self.version += 1
        document = {"uri": Path(name).absolute().as_uri(), "version": self.version}
        if opening:
            self.send(method="textDocument/didOpen",
                      params={"textDocument": {**document, "languageId": "cpp", "text": text}})
        else:
            self.send(method="textDocument/didChange",
                      params={"textDocument": document, "contentChanges": [{"text": text}]})

    def marks(self, name, version=None):
        """The next diagnostics for the file, at that version if one is given."""
        return self.until(lambda message: message.get("method") == "textDocument/publishDiagnostics"
                          and message["params"]["uri"].endswith(name)
                          and version in (None, message["params"].get("version")))["params"]["diagnostics"]

    def edit(self, name, text, opening=False):
        self.type(name, text, opening)
        return self.marks(name, self.version)

    def warning(self):
        return self.until(lambda message: message.get("method") == "window/showMessage")["params"]["message"]

    def disk_changed(self):
        self.send(method="workspace/didChangeWatchedFiles", params={"changes": []})
