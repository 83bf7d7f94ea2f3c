from hybsur.steps.choose_points import choose_points
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(choose_points)
