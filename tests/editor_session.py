"""An LSP test client for a real server process."""

import json
import os
import subprocess
import sys
from pathlib import Path

SERVER_COMMAND = (sys.executable, "-m", "foreword_ls", "--stdio")
_CODEC_AND_UNIT_SIZE = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class RequestError(Exception):
    pass


class Session:
    def __init__(
        self,
        settings=None,
        *,
        encoding="utf-16",
        inline=True,
        name="",
        root=None,
        command=SERVER_COMMAND,
        initialize_overrides=None,
        **process_options,
    ):
        self.settings = settings or {}
        self.encoding = encoding
        self.messages = []
        self.statuses = []
        self.workspace_statuses = []
        self._next_id = 0
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **process_options)
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "workspace": {"configuration": True},
            "textDocument": {"inlineCompletion": {}} if inline else {},
        }
        params = {
            "processId": os.getpid(),
            "rootUri": root and root.as_uri(),
            "capabilities": capabilities,
            "clientInfo": {"name": name},
            # By default, the server would load any neural model in the developer's cache.
            "initializationOptions": {"neural": False} | self.settings,
        }
        self.capabilities = self.send_request("initialize", params | (initialize_overrides or {}))["capabilities"]
        self.send_notification("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Shut the server down. It writes all pending saves before it exits."""
        if self.process.poll() is None:
            self.send_request("shutdown")
            self.send_notification("exit")
        self.process.communicate(timeout=60)

    def send_messages(self, *messages):
        bodies = [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]
        self.process.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies))
        self.process.stdin.flush()

    def send_notification(self, method, params=None):
        self.send_messages({"method": method} | ({} if params is None else {"params": params}))

    def send_request(self, method, params=None):
        self._next_id += 1
        self.send_messages({"id": self._next_id, "method": method} | ({} if params is None else {"params": params}))
        return self.read_response()

    def read_response(self):
        """Return the next response's result, handling the server's notifications and requests that precede it."""
        while True:
            message = self.read_message()
            if "error" in message:
                raise RequestError(message["error"]["code"], message["error"]["message"])
            if "method" not in message:
                return message.get("result")
            if message["method"] == "window/showMessage":
                self.messages.append(message["params"]["message"])
            elif message["method"] == "foreword/status":
                self.statuses.append(message["params"]["neural"])
                self.workspace_statuses.append(message["params"]["workspace"])
            elif "id" in message:
                self.send_messages({"id": message["id"], "result": [self.settings]})

    def update_settings(self, **settings):
        self.settings = settings
        self.send_notification("workspace/didChangeConfiguration", {"settings": {"foreword": settings}})

    def execute_command(self, name, *arguments):
        return self.send_request("workspace/executeCommand", {"command": f"foreword-ls.{name}", "arguments": arguments})

    def open_buffer(self, name="/notes/note.txt", text="", language=None):
        return Buffer(self, name, text, language)

    def get_labels(self, text):
        """Return the completion labels at the end of `text`, in a temporary document."""
        buffer = self.open_buffer("/notes/request.txt", text)
        labels = buffer.get_labels()
        buffer.close()
        return labels

    def get_memory_megabytes(self, kind="VmRSS"):
        """Return the server's current (VmRSS) or peak (VmHWM) resident memory. Linux only."""
        status = dict(line.split(":", 1) for line in Path(f"/proc/{self.process.pid}/status").read_text().splitlines())
        return int(status[kind].split()[0]) / 1024

    def read_message(self):
        headers = dict(line.split(b":", 1) for line in iter(lambda: self.process.stdout.readline().strip(), b""))
        if not headers:
            raise EOFError("The server closed its output.")
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))


class Buffer:
    """An open document. Its cursor starts at the end."""

    def __init__(self, session, name, text, language):
        self.session = session
        self.uri = name if str(name).startswith("untitled:") else Path(name).absolute().as_uri()
        self.line = self.column = 0
        self._advance_cursor(text)
        language = language or ("markdown" if self.uri.endswith(".md") else "plaintext")
        document = {"uri": self.uri, "languageId": language, "version": 1, "text": text}
        session.send_notification("textDocument/didOpen", {"textDocument": document})

    @property
    def cursor(self):
        return {"line": self.line, "character": self.column}

    def insert_text(self, text):
        self.send_changes({"range": {"start": self.cursor, "end": self.cursor}, "text": text})
        self._advance_cursor(text)
        return self

    def type_text(self, text):
        for key in text:
            self.insert_text(key)
        return self

    def send_changes(self, *changes):
        document = {"uri": self.uri, "version": 2}
        self.session.send_notification("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def save(self):
        self.session.send_notification("textDocument/didSave", {"textDocument": {"uri": self.uri}})
        return self

    def close(self):
        self.session.send_notification("textDocument/didClose", {"textDocument": {"uri": self.uri}})

    def get_items(self, trigger_kind=1):
        return self._request_items("textDocument/completion", trigger_kind)

    def get_labels(self, trigger_kind=1):
        return [item["label"] for item in self.get_items(trigger_kind)]

    def get_ghost_text(self):
        return next((item["insertText"] for item in self._request_items("textDocument/inlineCompletion", 2)), None)

    def _request_items(self, method, trigger_kind):
        params = {"textDocument": {"uri": self.uri}, "position": self.cursor}
        return self.session.send_request(method, params | {"context": {"triggerKind": trigger_kind}})["items"]

    def _advance_cursor(self, text):
        codec, unit_size = _CODEC_AND_UNIT_SIZE[self.session.encoding]
        if "\n" in text:
            self.line, self.column = self.line + text.count("\n"), 0
        self.column += len(text.rpartition("\n")[2].encode(codec)) // unit_size
