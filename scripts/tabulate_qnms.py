from hybsur.steps.tabulate_qnms import tabulate_qnms
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(tabulate_qnms)
