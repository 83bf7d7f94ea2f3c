from hybsur.steps.score_fold import score_fold
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(score_fold)
