from hybsur.steps.prepare_ringdowns import prepare_ringdowns
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(prepare_ringdowns)
