"""What every stage shares: binaries, frames, regression and storage."""
