"""What the Snakefile and the scripts need to run steps."""
