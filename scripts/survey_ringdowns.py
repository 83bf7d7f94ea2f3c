from hybsur.steps.survey_ringdowns import survey_ringdowns
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(survey_ringdowns)
