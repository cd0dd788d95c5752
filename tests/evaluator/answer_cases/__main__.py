"""Prints the rates on the replies that were not fitted on. With -v it prints the misjudged ones too."""

import sys

from . import HELD, load, misjudged

for path in HELD:
    cases = load(path)
    misses = misjudged(cases)
    for form in sorted({case["tag"] for case in cases}):
        right, wrong = ([c for c in cases if (c["tag"], c["right"]) == (form, label)] for label in (True, False))
        refused, passed = (sum(case in group for case, _ in misses) for group in (right, wrong))
        print(
            f"{path.name}, {form}: passed {len(right) - refused} of {len(right)} right, {passed} of {len(wrong)} wrong"
        )
    for case, finding in misses if "-v" in sys.argv else ():
        print(f"  {case['id']} {case['reply']!r}\n    {finding.outcome} {finding.reason}")
