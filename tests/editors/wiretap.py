"""Wraps the real server and logs its LSP messages, so that a test can wait for one."""

import json
import re
import shutil
from urllib.parse import unquote, urlsplit

from editors.harness import SCRIPTS_DIRECTORY, wait_until

MESSAGE_HEADER = re.compile(rb"Content-Length: (\d+)\r\n(?:Content-Type: .*\r\n)?\r\n")


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/bash\n{script}\n")
    path.chmod(0o755)
    return path


class MessageLog:
    """Parses a growing file of LSP messages incrementally. The last message may be incomplete."""

    def __init__(self, path):
        self.path = path
        self.parsed_bytes, self.messages = b"", []
        path.touch()

    def read_messages(self):
        data = self.path.read_bytes()
        if not data.startswith(self.parsed_bytes):  # A server restart truncated the file.
            self.parsed_bytes, self.messages = b"", []
        offset = len(self.parsed_bytes)
        while (header := MESSAGE_HEADER.match(data, offset)) and (end := header.end() + int(header[1])) <= len(data):
            self.messages.append(json.loads(data[header.end() : end]))
            offset = end
        self.parsed_bytes = data[:offset]
        return self.messages


def apply_change(text, change):
    """Return `text` after an LSP content change. Positions must be in the Basic Multilingual Plane."""
    lines = text.split("\n")
    start, end = (
        sum(len(line) + 1 for line in lines[: position["line"]]) + position["character"]
        for position in (change["range"]["start"], change["range"]["end"])
    )
    return text[:start] + change["text"] + text[end:]


def get_uri_key(uri):
    """Return the path and the query. The page and the extension use different schemes and authorities for a file."""
    return unquote(urlsplit(uri).path), unquote(urlsplit(uri).query)


class Wiretap:
    """The message logs of one editor's server. Each server start truncates them."""

    def __init__(self, directory):
        self.directory, self.process_id_file = directory, directory / "process-ids"
        self.client_log, self.server_log = MessageLog(directory / "client.log"), MessageLog(directory / "server.log")
        self.process_id_file.touch()

    def install(self):
        """Write wrappers for `foreword-ls` and `foreword` in `~/.local/bin`, and return the path of the first."""
        tee = shutil.which("tee")
        script = f""": >"{self.client_log.path}" >"{self.server_log.path}"; echo $$ >>"{self.process_id_file}"
            exec "{SCRIPTS_DIRECTORY}/foreword-ls" "$@" \\
                < <({tee} -a "{self.client_log.path}") > >({tee} -a "{self.server_log.path}")
        """
        bin_directory = self.directory / "home" / ".local" / "bin"
        write_program(bin_directory / "foreword", f'exec "{SCRIPTS_DIRECTORY}/foreword" "$@"')
        return write_program(bin_directory / "foreword-ls", script)

    def get_params(self, method):
        return [message["params"] for message in self.client_log.read_messages() if message.get("method") == method]

    def get_settings(self):
        """Return the settings that the editor sent last."""
        values = [params["initializationOptions"] for params in self.get_params("initialize")]
        values += [params["settings"]["foreword"] for params in self.get_params("workspace/didChangeConfiguration")]
        return values[-1] if values else {}

    def has_opened(self, name):
        return any(name in params["textDocument"]["uri"] for params in self.get_params("textDocument/didOpen"))

    def get_completion_positions(self):
        return [params["position"] for params in self.get_params("textDocument/completion")]

    def get_completion_labels(self, column):
        """Return the labels of each completion response to a request at `column`."""
        requests = [each for each in self.client_log.read_messages() if each.get("method") == "textDocument/completion"]
        ids = {each["id"] for each in requests if each["params"]["position"]["character"] == column}
        results = [each["result"] for each in self.server_log.read_messages() if "result" in each and each["id"] in ids]
        return [[item["label"] for item in result["items"]] for result in results]

    def get_command_error(self, command):
        """Return the message of the last error response to `command`, or None."""
        requests = [
            each for each in self.client_log.read_messages() if each.get("method") == "workspace/executeCommand"
        ]
        ids = {each["id"] for each in requests if each["params"]["command"] == command}
        errors = [each["error"] for each in self.server_log.read_messages() if "error" in each and each["id"] in ids]
        return errors[-1]["message"] if errors else None

    def get_text(self, uri):
        """Return the text of the document `uri`, as the server has received it."""
        text, key = None, get_uri_key(uri)
        for message in self.client_log.read_messages():
            if message.get("method") in ("textDocument/didOpen", "textDocument/didChange"):
                document = message["params"]["textDocument"]
                if get_uri_key(document["uri"]) == key:
                    text = document.get("text", text)
                    for change in message["params"].get("contentChanges", []):
                        text = apply_change(text, change)
        return text

    def get_latest_exchange(self, method):
        """Wait for the response to the last `method` request, and return the request's parameters and the result.

        Return None if there is no such request, if a change followed it, or if the response is an error.
        """
        methods = (method, "textDocument/didChange")
        messages = reversed(self.client_log.read_messages())
        request = next((message for message in messages if message.get("method") in methods), {})
        if "id" not in request:
            return None

        def find_response():
            messages = reversed(self.server_log.read_messages())
            return next((each for each in messages if "method" not in each and each["id"] == request["id"]), None)

        response = wait_until(find_response)
        return (request["params"], response["result"]) if "result" in response else None

    def get_latest_ghost_text(self):
        """Return the position and the ghost text of the last inline request, or None if it is outdated."""
        if not (exchange := self.get_latest_exchange("textDocument/inlineCompletion")):
            return None
        position, items = exchange[0]["position"], exchange[1]["items"]
        typed_length = position["character"] - items[0]["range"]["start"]["character"] if items else 0
        return (position["line"], position["character"]), items[0]["insertText"][typed_length:] if items else ""

    def get_latest_list_texts(self):
        """Wait for a list for the current text, and return the text that each item inserts, by label."""
        _, result = wait_until(lambda: self.get_latest_exchange("textDocument/completion"))
        return {item["label"]: item["textEdit"]["newText"] for item in result["items"]}

    def get_process_ids(self):
        return [int(line) for line in self.process_id_file.read_text().split()]
