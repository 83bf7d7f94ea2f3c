from hybsur.steps.tabulate_noise import tabulate_noise
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(tabulate_noise)
