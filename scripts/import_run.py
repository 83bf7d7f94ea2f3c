from hybsur.steps.import_run import import_run
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(import_run)
