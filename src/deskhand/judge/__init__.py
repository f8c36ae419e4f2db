"""Words to elements and verdicts."""
