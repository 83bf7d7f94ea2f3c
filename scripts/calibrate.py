from hybsur.steps.calibrate import calibrate
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(calibrate)
