"""One module for each script: it reads artifacts, calls a stage and writes artifacts."""
