"""How soon `popcheck lsp` answers after a change."""

from __future__ import annotations

import json
import subprocess
import time
from pathlib import Path
from typing import Any

from group import Bench, group
from result import Result
from table import Target

LARGEST = Path(__file__).resolve().parents[1] / "models" / "oppnet_concurrent_entering.pop"  # with its imports
TRIES = 100


def exchange(server: subprocess.Popen[bytes], *messages: dict[str, Any]) -> dict[str, Any]:
    """The answer to the last of them."""
    assert server.stdin and server.stdout
    for body in (json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages):
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()
    answer: dict[str, Any] = {}
    while "id" not in answer:
        length = int(server.stdout.readline().split(b":")[1])
        server.stdout.readline()
        answer = json.loads(server.stdout.read(length))
    return answer


@group()
def editor(bench: Bench) -> None:
    """The language server on the largest bundled model: the slowest of 100 answers, each after a change."""
    text = "def mine(x) = x.cv\nproperty also_mine: always all(x | mine(x) > 0)\n" + LARGEST.read_text()
    document = {"uri": LARGEST.with_name("edited.pop").as_uri()}
    cursor = {"textDocument": document, "position": {"line": 1, "character": 37}, "newName": "ours"}
    with subprocess.Popen([bench.popcheck.program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        exchange(server, {"id": 0, "method": "initialize", "params": {}})
        change = {"method": "textDocument/didOpen", "params": {"textDocument": {**document, "text": text}}}
        for method in ("hover", "definition", "completion", "documentSymbol", "rename"):
            slowest = 0.0
            for _ in range(TRIES):
                start = time.perf_counter()
                answer = exchange(server, change, {"id": 1, "method": f"textDocument/{method}", "params": cursor})
                slowest = max(slowest, time.perf_counter() - start)
            bench.table.require(bool(answer.get("result")), f"{method}: {answer}")
            bench.table.add(Result(f"diagnostics, then {method}", "", slowest, 0, None), None, "",
                            [Target("50 ms", slowest <= 0.05)])
