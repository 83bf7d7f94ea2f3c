from hybsur.steps.summarize_scores import summarize_scores
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(summarize_scores)
