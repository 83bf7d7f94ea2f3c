from hybsur.steps.validate_ringdown import validate_ringdown
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(validate_ringdown)
