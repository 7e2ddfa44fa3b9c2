"""One module for each subject, found by its name.

A module's `cases(new_box)` yields a baseline and then the cases to compare with it. SECONDS, if
it has one, is its time budget.
"""
