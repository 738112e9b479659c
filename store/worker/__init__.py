"""The queue, and what the worker keeps of each run and workload."""
