id: ray.placement-unsatisfied
summary: Ray has no node for the resources that were asked for
depth: 66
meaning: >-
  An actor or a placement group asks for resources that no node of the Ray cluster has, and that its autoscaler cannot
  add. Ray waits for them without end, so the server never starts.
docs: https://docs.ray.io/en/latest/ray-core/scheduling/placement-group.html
signatures:
  - match: 'No available node types can fulfill (?:resource requests?|placement group requests|cluster constraint)'
    any_level: true
  - match: 'autoscaler could not find a node type to satisfy the request'
    any_level: true
  - match: 'replicas that have taken more than \d+s to be scheduled'
    any_level: true
    depth: 40
details:
  - '''node:(?P<node_address>[\d.]+)'''
remedy: |
  Compare the pending demands with what the cluster has:

  ```sh
  ray status
  ray list nodes
  ```

  {% if node_address -%}
  The request is tied to the node `{{ node_address }}`. If Ray lists no such address, set `VLLM_HOST_IP` on each node to the
  address that Ray has for it.

  {% endif -%}
  Each bundle must fit on one node. Ask for less (`num_gpus`, `num_cpus`, or the tensor parallel size), or add a worker
  group that has every resource named, custom ones included.
examples:
  - log: "(autoscaler +9s) Error: No available node types can fulfill resource request {'node:192.0.2.7': 0.001, 'GPU': 1.0}. Add suitable node types to this cluster to resolve this issue."
    facts: {node_address: 192.0.2.7}
  - log: "(autoscaler +12s) No available node types can fulfill resource requests {'GPU': 8.0}*1."
  - log: "WARNING resource_demand_scheduler.py:782 -- The autoscaler could not find a node type to satisfy the request: [{'GPU': 2.0}]."
  - log: "WARNING 2026-03-02 10:15:01,120 controller 55 -- Deployment 'Chat' has 1 replicas that have taken more than 30s to be scheduled."
near_misses:
  - "(autoscaler +9s) Adding 1 node(s) of type gpu-group."
