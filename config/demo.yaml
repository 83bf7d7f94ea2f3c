# The default build, from stand-in waveforms (not numerical relativity). It needs no network.
# Every setting and its default is in docs/settings.md.
source: demo
