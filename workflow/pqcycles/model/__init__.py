"""What users write: studies, manifests and variants."""
