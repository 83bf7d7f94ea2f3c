from hybsur.steps.illustrate_hybrid import illustrate_hybrid
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(illustrate_hybrid)
