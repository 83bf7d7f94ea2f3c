from hybsur.steps.download_run import download_run
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(download_run)
