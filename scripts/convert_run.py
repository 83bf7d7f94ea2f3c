from hybsur.steps.convert_run import convert_run
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(convert_run)
