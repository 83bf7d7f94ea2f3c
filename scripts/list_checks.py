from hybsur.steps.list_checks import list_checks
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(list_checks)
