from hybsur.steps.fit_remnant import fit_remnant
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(fit_remnant)
