from hybsur.steps.fit_ringdown import fit_ringdown
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(fit_ringdown)
