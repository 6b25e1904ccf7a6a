"""Prints each Python expression of the command line, over the JSON report on standard input.

Keys read as attributes: `query.py '[k.name for k in kernels]'`.
"""

import json
import sys


class Record(dict):
    def __getattr__(self, key):
        return self.get(key)


if __name__ == "__main__":
    report = json.load(sys.stdin, object_hook=Record)
    for expression in sys.argv[1:]:
        print(eval(expression, dict(report)))
