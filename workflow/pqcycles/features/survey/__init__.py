"""Many schemes side by side: rankings, sizes, the Pareto front and anomalies."""
