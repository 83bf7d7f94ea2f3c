from hybsur.steps.score_baselines import score_baselines
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(score_baselines)
