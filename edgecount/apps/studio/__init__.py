"""A local web page for correcting labels, drawing zones and running `adapt`.

`Studio`, in `session`, holds the one state, and `commands` change it through the `history`. Only
`server`, `routes` and `opening` know of the web. `review` is a second page on the same base.
"""
