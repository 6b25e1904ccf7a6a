"""Runs a program, and measures it."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass, field


@dataclass
class Run:
    seconds: float
    #: Of the program and its children.
    cpu_seconds: float
    #: Of the largest process, the program's children included.
    megabytes: float
    status: int
    #: warp-tidy's seconds by stage, where --time-stages asked for them.
    stages: dict[str, float] = field(default_factory=dict)


def run(command: list[str], folder: str = ".", **variables: str) -> Run:
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env={**os.environ, **variables},
                                 stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        result = Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime,
                     usage.ru_maxrss * 1024 / 1e6, child.returncode)
        errors.seek(0)
        for line in errors:
            if line.startswith('{"file": '):
                result.stages = json.loads(line)["seconds"]
    return result
