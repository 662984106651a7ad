"""The time from an edit to its diagnostics in `tenure lsp`, beside a cold check.

Each edit plants a leak in the unsaved buffer of a seeded file, and the clock stops when the editor
is told of it; the median counts. The tests use this client too.
"""
import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from bench import corpus
from bench.checkers import run_tenure
from bench.measure import BUILD, BenchError, Row

LEAK = "\nvoid *malloc(__SIZE_TYPE__);\nvoid planted_{0}(void) {{ void *lost_{0} = malloc(1); }}\n"


class Client:
    """As much of an editor as it takes to drive the server."""

    def __init__(self, program: Path, folder: Path, cache: Path, *options: str | Path) -> None:
        self.process = subprocess.Popen(
            [program, "lsp", *options], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            env={**os.environ, "XDG_CACHE_HOME": str(cache)})
        self.count = 0
        self.received: list[Any] = []

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def notify(self, method: str, parameters: object = None, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more})
        self.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())

    def ask(self, method: str, parameters: object = None) -> int:
        self.count += 1
        self.notify(method, parameters, id=self.count)
        return self.count

    def wait(self, is_wanted: Callable[[Any], Any]) -> Any:
        """The first such message, which may have come already."""
        assert self.process.stdout
        while not (found := list(filter(is_wanted, self.received))):
            header = self.process.stdout.readline()
            if not header:
                raise BenchError("the server has ended")
            self.process.stdout.readline()
            self.received.append(json.loads(self.process.stdout.read(int(header.split()[1]))))
        self.received.remove(found[0])
        return found[0]

    def answer(self, number: int | None) -> Any:
        return self.wait(lambda message: "method" not in message and message["id"] == number)

    def request(self, method: str, parameters: object = None) -> Any:
        return self.answer(self.ask(method, parameters))

    def start(self, capabilities: object = None, **more: object) -> Any:
        result = self.request("initialize", {"capabilities": capabilities or {}, **more})["result"]
        self.notify("initialized", {})
        return result

    def open(self, file: Path, text: str) -> int:
        """This and `change` return the document's version."""
        self.count += 1
        self.notify("textDocument/didOpen", {"textDocument": {
            "uri": file.as_uri(), "languageId": "c", "version": self.count, "text": text}})
        return self.count

    def change(self, file: Path, text: str) -> int:
        self.count += 1
        self.notify("textDocument/didChange", {
            "textDocument": {"uri": file.as_uri(), "version": self.count},
            "contentChanges": [{"text": text}]})
        return self.count

    def diagnostics(self, file: Path, version: int | None = None) -> Any:
        return self.wait(lambda message: message.get("method") == "textDocument/publishDiagnostics"
                         and message["params"]["uri"] == file.as_uri()
                         and message["params"].get("version") == version)["params"]["diagnostics"]

    def close(self) -> int:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.close()
        self.process.stdout.close()
        return self.process.wait()


def clocks(client: Client) -> tuple[float, float]:
    """The wall's, and the CPU time of the checks that have ended."""
    fields = Path(f"/proc/{client.process.pid}/stat").read_text().split()
    return time.monotonic(), (int(fields[15]) + int(fields[16])) / os.sysconf("SC_CLK_TCK")


def edit_times(client: Client, files: Sequence[Path]) -> list[list[float]]:
    times = []
    for number, file in enumerate(files):
        text = file.read_text(errors="replace")
        client.diagnostics(file, client.open(file, text))
        started = clocks(client)
        shown = client.diagnostics(file, client.change(file, text + LEAK.format(number)))
        times.append([now - then for now, then in zip(clocks(client), started)])
        if not any(f"`lost_{number}`" in diagnostic["message"] for diagnostic in shown):
            raise BenchError(f"the leak in {file} was not shown")
    return times


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench editor", description=__doc__)
    corpus.add_projects_option(parser, "openssh")
    parser.add_argument("--edits", type=int, default=9)
    options = parser.parse_args(arguments)
    rows: list[Row] = []
    for name in options.projects:
        project = corpus.prepare(name)
        files = sorted({unit.file for unit in project.units()})
        cold = run_tenure(project.database)
        with tempfile.TemporaryDirectory() as cache:
            client = Client(BUILD / "tenure", project.source, Path(cache), "-p", project.database)
            client.start()
            times = edit_times(client, random.Random(1).sample(files, options.edits))
            client.close()
        wall, cpu = (statistics.median(edit[clock] for edit in times) for clock in (0, 1))
        rows.append({"case": name, "files": len(files), "cold_seconds": cold.wall_seconds,
                     "edit_seconds": wall, "cold_cpu_seconds": cold.cpu_seconds,
                     "edit_cpu_seconds": cpu, "share_of_cold_cpu": cpu / cold.cpu_seconds})
    return rows
