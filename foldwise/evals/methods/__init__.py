"""The methods that can be evaluated: the graph's engines and ablations, prompted baselines, and the user's own."""
