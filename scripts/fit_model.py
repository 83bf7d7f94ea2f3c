from hybsur.steps.fit_model import fit_model
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(fit_model)
