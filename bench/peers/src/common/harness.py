"""The torch.compile peer's side of the worker protocol, which worker.go describes."""

import os
import sys
import time
from typing import Callable, Protocol

import torch


class Workload(Protocol):
    def run(self) -> None: ...

    def results(self) -> list[float]: ...


# A graph break would silently time eager code, so it is an error.
compiled = torch.compile(fullgraph=True, dynamic=False)


def serve(set_up: Callable[[int, int], Workload]) -> None:
    # Whatever torch and its compilers print must stay out of the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    size, steps = map(int, sys.argv[1:])
    workload = set_up(size, steps)
    for request in sys.stdin:
        words = request.split()
        if words == ["results"]:
            numbers = workload.results()
        elif len(words) == 2 and words[0] == "run":
            numbers = [seconds_for(workload, int(words[1]))]
        else:
            sys.exit(f"unknown request: {request}")
        print(*numbers, file=replies, flush=True)


def seconds_for(workload: Workload, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        workload.run()
        torch.cuda.synchronize()
    return time.perf_counter() - start
