from hybsur.steps.make_stand_in import make_stand_in
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(make_stand_in)
