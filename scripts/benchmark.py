from hybsur.steps.benchmark import benchmark
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(benchmark)
