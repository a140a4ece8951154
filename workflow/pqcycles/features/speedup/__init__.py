"""The paper's sentences that depend on the run. paper/ has those that do not."""
