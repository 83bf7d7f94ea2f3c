from hybsur.steps.draw_ringdown import draw_ringdown
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(draw_ringdown)
