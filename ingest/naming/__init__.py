"""Works out which workload, or node, a run belongs to."""
