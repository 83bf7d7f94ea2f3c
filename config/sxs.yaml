# The paper's build, from the SXS catalog. It needs a network or a filled sxs cache: see docs/sxs.md.
source: sxs
sxs:
  tag: v3.0.0
  selection: paper # or greedy, all, or a list of names
