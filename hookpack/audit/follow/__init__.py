"""Follow a command into the project's scripts, and judge where its data goes. Nothing is run.

Take the hook `curl -s "$URL" | sh`. `starts.command` makes a `Flow`, the picture of one process,
and gives the text to `shell/`. That meets `curl`, for which `programs` finds a model in `tools/`.
The model calls `flow.connect`, whose answer is unknown text that carries the *mark* "download".
The mark goes down the pipe to `sh`, where `flow.judge_code` sees it and reports `runs-download`.

Read in this order:

    marks       where a value came from
    flow        one process, and its effects: read, write, connect, judge_code
    run         what a hook's processes share, and what all hooks share
    starts      the ways in, and the verdicts at the end
    scripts     running a file or a string, in whichever language it is
    programs    starting a program, by its model in `tools/` or its row in the runtime's table

Each language ends in those same effects: `shell/`, `code/` for Python and JavaScript, and
`keyword_search` for the rest. `checks/` holds the judgements that the effects call on.
`uncertainty/` makes consent cover the files that following could not name.
"""
