# An HTCondor pool with a shared file system. See docs/clusters.md.
executor: htcondor
jobs: 100
retries: 2 # each doubles the job's memory
latency-wait: 60
rerun-incomplete: true
scheduler: greedy

# Downloads run on the submit node.
local-cores: 4

# The steps of one run take seconds, so ten runs share a submission and take turns on its one core.
cores: 1
groups:
  make_stand_in: runs
  import_run: runs
  convert_run: runs
  compute_inspiral: runs
  hybridize: runs
group-components:
  runs: 10

default-resources:
  getenv: "'PATH,HOME,PYTHONPATH,LD_LIBRARY_PATH,CONDA_*'"
  htcondor_request_disk_mb: 1000
  # classad_AccountingGroup: "'GROUP'"
