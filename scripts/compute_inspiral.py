from hybsur.steps.compute_inspiral import compute_inspiral
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(compute_inspiral)
