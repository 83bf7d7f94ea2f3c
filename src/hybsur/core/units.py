"""Physical constants, with LAL's values."""

#: G M_sun / c^3.
SOLAR_MASS_SECONDS = 4.925490947641267e-06
#: G M_sun / c^2, in megaparsecs.
SOLAR_MASS_MPC = 1476.6250380501247 / 3.085677581491367e22
