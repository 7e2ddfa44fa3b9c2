"""Follow Python and JavaScript.

`syntax/` turns either language into one small tree. The `Machine` evaluates that tree over
`values`, calling the project's own `functions` and loading its `modules`. A call of anything else
goes to `library/`, which has its effects on the `Flow`.
"""
