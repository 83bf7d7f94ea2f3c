from hybsur.steps.collect_hybrids import collect_hybrids
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(collect_hybrids)
