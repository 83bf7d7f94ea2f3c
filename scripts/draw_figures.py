from hybsur.steps.draw_figures import draw_figures
from hybsur.workflow.job import run_step

if __name__ == "__main__":
    run_step(draw_figures)
