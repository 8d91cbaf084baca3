"""Release 0.1.0 promised that programs written for it keep working, and that what it stored keeps opening.

These tests use released names only, so they pass on that release too. When one fails, mend the package, and leave
the test and `stored/` as they are.
"""
