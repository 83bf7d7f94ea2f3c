# A build from your own runs. Name their table here, or add: --config runs=PATH/runs.tsv
source: local
# runs: PATH/runs.tsv
# conjugate: true
