"""A local web page for correcting labels, drawing zones and running `adapt`.

`workspace`, `drawing`, `counts` and `job` do the work, and know nothing of the web.
"""
