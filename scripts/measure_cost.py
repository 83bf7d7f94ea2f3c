from hybsur.steps.measure_cost import measure_cost
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(measure_cost)
