"""What users write and what a run stores: studies, manifests, variants, plans and run folders."""
