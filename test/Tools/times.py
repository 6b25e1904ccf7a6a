"""Holds predicted times against the `// measured: SLOW=us FAST=us` lines of each file.

An error is the larger of two figures over the smaller, less one.
"""

import re
import statistics
import sys

from expect import analyse


def error(predicted, measured):
    return max(predicted, measured) / min(predicted, measured) - 1


gains, times, false_hopes = [], [], []
for path in sys.argv[1:]:
    report, text = analyse(path, ["--builtin-headers", "--quiet"])
    predicted = {kernel.name: kernel.cost.microseconds for kernel in report.kernels}
    for slow, before, fast, after in re.findall(r"^// measured: (\S+)=(\S+) (\S+)=(\S+)", text,
                                                re.MULTILINE):
        real, ours = float(before) / float(after), predicted[slow] / predicted[fast]
        gains.append(error(ours, real))
        times += [error(predicted[slow], float(before)), error(predicted[fast], float(after))]
        if real < 1.05 and ours > 1.15:
            false_hopes.append(slow)
        print(f"{slow} -> {fast}: measured {real:.2f}x, predicted {ours:.2f}x")

print(f"{len(gains)} pairs; median error {statistics.median(gains):.0%} in the gain (worst "
      f"{max(gains):.0%}) and {statistics.median(times):.0%} in the time (worst {max(times):.0%})")
assert statistics.median(gains) <= 0.15 and statistics.median(times) <= 0.25
assert not false_hopes, false_hopes
