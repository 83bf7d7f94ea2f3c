from hybsur.steps.write_overview import write_overview
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(write_overview)
