"""Compares two outputs of the program in `compared/`: first Box2D's, then Throng's.

A line is a label, an absolute tolerance and some numbers. Lines of one label are compared in order.
"""

import collections
import itertools
import sys


def read(path):
    results = collections.defaultdict(list)
    for line in open(path).read().splitlines():
        label, tolerance, numbers = line.split("\t")
        results[label, float(tolerance)].append([float(it) for it in numbers.split()])
    return results


expected, found = map(read, sys.argv[1:])
count = differences = 0
for label, tolerance in expected | found:
    for theirs, ours in itertools.zip_longest(expected[label, tolerance], found[label, tolerance], fillvalue=[]):
        count += 1
        if len(theirs) != len(ours) or not all(abs(a - b) <= tolerance for a, b in zip(theirs, ours)):
            differences += 1
            print(f"{label}, within {tolerance}\n  Box2D:  {theirs}\n  Throng: {ours}")
print(f"{differences} of {count} results differ")
sys.exit(differences > 0 or count == 0)
