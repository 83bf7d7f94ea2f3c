# A workstation. If memory is short, add --resources mem_mb=8000 or the like. See docs/clusters.md.
cores: all
rerun-incomplete: true
scheduler: greedy # the default solves an integer program over all waiting jobs, for each job
