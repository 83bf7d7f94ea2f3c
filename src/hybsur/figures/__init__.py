"""The two papers' figures, drawn from a build's artifacts."""
