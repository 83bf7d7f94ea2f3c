from hybsur.steps.list_runs import list_runs
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(list_runs)
