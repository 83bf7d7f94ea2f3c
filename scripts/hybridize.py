from hybsur.steps.hybridize import hybridize
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(hybridize)
