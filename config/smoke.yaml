# A small, short build that exercises every stage in a few minutes. Its model is not for science.
name: smoke
source: demo
range:
  mass_ratio: [1.0, 2.0]
  spin: [0.0, 0.2]
demo:
  points: random
  count: 8
  long_runs: 1
  extrapolation_runs: 1
greedy:
  points: 12
inspiral:
  start_frequency: 2.0e-3
  eob_start_frequency: 3.0e-3
basis:
  phase_tolerance: 3.0e-2
  amplitude_tolerance: 2.0e-4
  mode_tolerance: 2.0e-4
ringdown:
  folds: 4
  survey_overtones: 1
validation:
  folds: 2
  sky_points: 5
  masses: [30, 100, 300]
  eob_min_mass: 100
