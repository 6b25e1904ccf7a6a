#!/usr/bin/env python3
"""Runs the validation kernels on this machine's first GPU, and writes a record for compare.py.

Needs nvcc. Adds the profiler's counts if Nsight Compute is there and may read the counters.
"""

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

VERSION = 1
SOURCE = Path(__file__).resolve().with_name("main.cu")
METRICS = {
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum": "global load requests",
    "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum": "global store requests",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum": "global load transactions",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum": "global store transactions",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum": "shared load transactions",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum": "shared store transactions",
    "dram__bytes.sum": "dram bytes",
}


class Failure(Exception):
    """Why a step could not be done."""


def run(*command: str) -> str:
    program = shutil.which(command[0]) or shutil.which(command[0], path="/usr/local/cuda/bin")
    if not program:
        raise Failure(f"{command[0]} is not on the PATH")
    done = subprocess.run([program, *command[1:]], capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failure(f"{Path(program).name} failed: {(done.stderr or done.stdout).strip()}")
    return done.stdout


def read_counts(output: str) -> dict[str, dict[str, float]]:
    """Each kernel's counts, from the profiler's table among the program's own output."""
    counts = {}
    for row in csv.DictReader(line for line in output.splitlines() if line.startswith('"')):
        # The row after the heading holds the units.
        if name := re.sub(r"^void |\(int\)|\([^()]*\)$", "", row["Kernel Name"]):
            counts[name] = {label: float(row[metric].replace(",", ""))
                            for metric, label in METRICS.items()
                            if row.get(metric, "")[:1].isdigit()}
    return counts


def measure(folder: str, architecture: str) -> dict[str, object]:
    program = os.path.join(folder, "kernels")
    run("nvcc", "-O3", "-std=c++17", f"-arch={architecture}", str(SOURCE), "-o", program)
    timed = json.loads(run(program))
    record = {"version": VERSION, "nvcc": run("nvcc", "--version").splitlines()[-1], **timed}
    try:
        counts = read_counts(run("ncu", "--csv", "--page=raw", "--print-units=base",
                                 "--clock-control=none", "--metrics=" + ",".join(METRICS),
                                 program, "once"))
    except Failure as failure:
        print(f"measure.py: recording times only, because {failure}", file=sys.stderr)
        counts = {}
    for kernel in timed["kernels"]:
        kernel["counts"] = counts.get(kernel["name"], {})
    return record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path, help="the JSON file to write")
    parser.add_argument("--arch", default="native", help="for nvcc (default: native)")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            record = measure(folder, options.arch)
        partial = options.record.with_name(options.record.name + ".partial")
        partial.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
        partial.replace(options.record)
    except (Failure, OSError) as failure:
        sys.exit(f"measure.py: nothing was recorded, because {failure}")


if __name__ == "__main__":
    main()
