id: k8s.ingress-not-ready
summary: The service's ingress is not ready
depth: 45
meaning: >-
  Knative has not been able to reach the service through its gateway, so it has no working address, though its pods may
  be healthy. That takes seconds after each deployment; if it lasts, the networking layer is missing or its probes fail.
docs: https://kserve.github.io/website/docs/developer-guide/debugging
signatures:
  - match: '^Condition \w+ is (?:Unknown|False): .{0,60}(?:Waiting for load balancer to be ready|Ingress has not yet been reconciled|IngressNotConfigured)'
  - match: '\s(?:Unknown|False) {2,}IngressNotConfigured\s*$'
remedy: |
  See whether a networking layer runs, and what its probes of the gateway get:

  ```sh
  kubectl get pods -n knative-serving
  kubectl get configmap config-network -n knative-serving -o yaml
  kubectl logs -n knative-serving deployment/net-istio-controller
  ```

  - **No such controller:** install one (Istio's, or Kourier), and name it under `ingress-class` in `config-network`.
  - **Probes get 403:** an Istio authorization policy blocks them. Allow them.
  - **Probes get no answer:** the gateway's pods are down, or a network policy keeps the controller from them.
examples:
  - log: |
      status:
        conditions:
        - lastTransitionTime: "2026-03-02T10:00:00Z"
          message: Ingress has not yet been reconciled.
          reason: IngressNotConfigured
          status: Unknown
          type: RoutesReady
  - log: "ocr   http://ocr.ml.example.com   ocr-00001   ocr-00001   Unknown   IngressNotConfigured"
near_misses:
  - " 14.460s Ingress has not yet been reconciled.\n 14.564s Waiting for load balancer to be ready\n 14.683s Ready to serve."
