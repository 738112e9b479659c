"""From a workload's failures to its incidents: `settle`, then `group` into episodes, then `cases`, then `explain`."""
