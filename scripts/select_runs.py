from hybsur.steps.select_runs import select_runs
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(select_runs)
