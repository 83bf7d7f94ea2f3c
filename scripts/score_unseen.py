from hybsur.steps.score_unseen import score_unseen
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(score_unseen)
