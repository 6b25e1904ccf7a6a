#!/usr/bin/env python3
"""Holds warp-tidy's predictions against a record from measure.py. Needs no GPU.

An error is the larger of two figures over the smaller, less one.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
# The profiler's wavefronts include a few that the L1 replays for other reasons.
COUNT_TOLERANCE = 0.05


def error(predicted: float, measured: float) -> float:
    return max(predicted, measured) / max(min(predicted, measured), 1e-9) - 1


def run(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def choose_gpu(program: str, device: dict[str, Any]) -> str:
    """The known product with the device's architecture and SMs, and the nearest DRAM rate."""
    rows = re.findall(rf"^(\S+) +sm_{device['capability']:d} +{device['sms']:d} +\d+ +(\d+) +(\d+)",
                      run(program, "--list-gpus"), re.MULTILINE)
    if not rows:
        sys.exit(f"compare.py: no known GPU is like '{device['name']}'; describe it with --gpu")
    name, dram, l2 = min(rows, key=lambda row: error(int(row[1]), device["dramGigabytesPerSecond"]))
    print(f"DRAM GB/s: {dram} in the table, {device['dramGigabytesPerSecond']:.0f} on the device")
    print(f"L2 MiB: {l2} in the table, {device['l2Mebibytes']:.0f} on the device")
    return str(name)


def counts_of(kernel: dict[str, Any]) -> dict[str, float]:
    counts = {"dram bytes": kernel["cost"]["dramBytes"]}
    for access in kernel["accesses"]:
        for unit, each in (("requests", 1), ("transactions", access["transactions"])):
            label = f"{access['space']} {access['kind']} {unit}"
            counts[label] = counts.get(label, 0) + access["requests"] * each
    return counts


def compare_times(measured: dict[str, Any], predicted: dict[str, Any]) -> None:
    times, gains = [], []
    print(f"{'kernel':26}{'measured us':>12}{'predicted':>11}{'measured gain':>15}"
          f"{'predicted':>11}")
    for name, kernel in measured.items():
        real, ours = kernel["microseconds"], predicted[name]["cost"]["microseconds"]
        times.append(error(ours, real))
        line = f"{name:26}{real:12.1f}{ours:11.1f}"
        if (baseline := kernel["baseline"]) in measured:
            real /= measured[baseline]["microseconds"]
            ours /= predicted[baseline]["cost"]["microseconds"]
            gains.append(error(ours, real))
            line += f"{real:15.2f}{ours:11.2f}"
        print(line)
    for what, errors in (("time", times), ("gain", gains)):
        if errors:
            print(f"error in the {what}: median {statistics.median(errors):.0%}, "
                  f"worst {max(errors):.0%}, of {len(errors)}")


def compare_counts(measured: dict[str, Any], predicted: dict[str, Any]) -> None:
    agreements = []
    for name, kernel in measured.items():
        ours = counts_of(predicted[name])
        for label, real in kernel["counts"].items():
            if not real and not ours.get(label):
                continue
            agreements.append(error(ours.get(label, 0), real) <= COUNT_TOLERANCE)
            if not agreements[-1]:
                print(f"{name}: {label}: measured {real:.0f}, predicted {ours.get(label, 0):.0f}")
    print(f"{sum(agreements)} of {len(agreements)} counts are within {COUNT_TOLERANCE:.0%}"
          if agreements else "the record has no counts")


def compare(record: dict[str, Any], program: str, gpu: str | None) -> None:
    if record["version"] != 1:
        raise ValueError(f"its version is {record['version']}, and this reads 1")
    device = record["device"]
    gpu = gpu or choose_gpu(program, device)
    print(f"{device['name']} at {device['megahertz']} MHz, modelled as {gpu}")
    report = json.loads(run(program, "--quiet", "--output-format=json", f"--gpu={gpu}",
                            f"--clock={device['megahertz']}", str(HERE / "main.cu"), "--"))
    predicted = {kernel["name"]: kernel for kernel in report["kernels"]
                 if "microseconds" in kernel.get("cost", {})}
    measured = {}
    for kernel in record["kernels"]:
        if kernel["name"] in predicted:
            measured[kernel["name"]] = kernel
        else:
            print(f"{kernel['name']} has no predicted time")
    compare_times(measured, predicted)
    compare_counts(measured, predicted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("--gpu", help="as warp-tidy takes it (default: the device's product)")
    parser.add_argument("--program", default=str(HERE.parents[1] / "build/bin/warp-tidy"))
    options = parser.parse_args()
    try:
        compare(json.loads(options.record.read_bytes()), options.program, options.gpu)
    except (OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"compare.py: {failure}")
    except (KeyError, TypeError, ValueError, ZeroDivisionError) as failure:
        sys.exit(f"compare.py: '{options.record}' is not a record from measure.py: {failure!r}")


if __name__ == "__main__":
    main()
