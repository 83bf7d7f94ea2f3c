# The paper's recipe, in place of the defaults that cross-validation favours (docs/accuracy.md).
# Add it after another file to apply it to that source: --configfile config/sxs.yaml config/paper.yaml
hybrid:
  stitching: per_mode
basis:
  phase_tolerance: 1.0e-2
  amplitude_tolerance: 2.0e-5
  mode_tolerance: 8.0e-6
  noise_aware: false
  two_phase_scales: false
  demodulated_modes: []
regression:
  constant_bounds: [1.0e-2, 1.0e+2]
  noise_bounds: [1.0e-7, 1.0e-2]
  restarts: 2
  exchange_symmetry: false
