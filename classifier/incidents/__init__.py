"""From a workload's failures to its incidents: `settle`, then `group`, then `explain`."""
