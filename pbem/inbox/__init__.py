"""Mail on its way in. `pipeline.py` has the steps from a stored message to its answer."""
