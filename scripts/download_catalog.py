from hybsur.steps.download_catalog import download_catalog
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(download_catalog)
