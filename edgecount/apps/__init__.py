"""Programs for one job each, built on the public names of the pipeline and the runtime."""
