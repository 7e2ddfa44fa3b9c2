"""One module for each subject, found by its name.

A module has a docstring (the table's title), ROUNDS, and `cases(new_box)`, which yields the
baseline and then the cases to compare with it.
"""
