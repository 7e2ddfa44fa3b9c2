"""Python and JavaScript, each turned into one small tree language and evaluated symbolically.

A node is a tuple that starts with its kind:

    text value | name id | attribute object key | call line callee arguments keywords
    join parts | operator symbol left right | list items | record [(key or None, value)]
    either choices | mix parts | test parts | block nodes | import line name
    assign target value declares | function role parameters body | class bases body
    new line callee arguments keywords
    branch test then otherwise | loop target source body | return value

A parameter is (target, default). A target is a name, an attribute, a list or a record.
"""

from typing import Any

Node = tuple[Any, ...]
NOTHING: Node = ("mix", ())
