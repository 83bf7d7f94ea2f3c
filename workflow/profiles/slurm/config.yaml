# A Slurm cluster with a shared file system. See docs/clusters.md.
executor: slurm
jobs: 100
retries: 2 # each doubles the job's memory and run time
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

# default-resources:
#   slurm_account: ACCOUNT
#   slurm_partition: PARTITION
