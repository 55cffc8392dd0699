# Prometheus alert rules. docs/fleet.md says how to load them.
groups:
- name: abstention-gate
  rules:
  - alert: GatePolicyBroken
    expr: max(gate_policy_broken) == 1
    for: 5m
    labels:
      severity: warning
    annotations:
      summary: The policy's files have a mistake, and the last good policy stays in force. Run gate policy check.
  - alert: GateRecalibrationNeeded
    expr: max by (tenant, head) (gate_recalibration_needed) == 1
    for: 15m
    labels:
      severity: warning
    annotations:
      summary: The thresholds were chosen for other weights of the {{ $labels.head }} head. Run gate calibrate.
  - alert: GateScoringFails
    expr: sum by (tenant) (rate(gate_decisions_total{category="error"}[5m])) / sum by (tenant) (rate(gate_decisions_total[5m]))
      > 0.01
    for: 10m
    labels:
      severity: critical
    annotations:
      summary: Over 1% of requests cannot be read or scored. The gate's output says why.
  - alert: GateRefusalsJumped
    expr: sum by (tenant) (rate(gate_decisions_total{action="refuse",stage="request"}[15m])) / sum by (tenant) (rate(gate_decisions_total{stage="request"}[15m]))
      > 0.02 + 2 * sum by (tenant) (rate(gate_decisions_total{action="refuse",stage="request"}[1d] offset 15m))
      / sum by (tenant) (rate(gate_decisions_total{stage="request"}[1d] offset 15m)) and sum by (tenant) (increase(gate_decisions_total{action="refuse",stage="request"}[15m]))
      > 20
    for: 5m
    labels:
      severity: warning
    annotations:
      summary: The share of refusals is over twice that of the day before. Look at the newest in the console.
  - alert: GateOverloaded
    expr: sum(rate(gate_errors_total{code="overloaded"}[5m])) > 0
    for: 10m
    labels:
      severity: critical
    annotations:
      summary: Requests are turned away for lack of room. Add workers or replicas.
  - alert: GateUpstreamFails
    expr: sum(rate(gate_errors_total{code=~"upstream_.*"}[5m])) / sum(rate(gate_responses_total{route="proxy"}[5m]))
      > 0.05
    for: 10m
    labels:
      severity: critical
    annotations:
      summary: Over 5% of proxied requests get no whole reply from their upstream.
  - alert: GateSlow
    expr: histogram_quantile(0.95, sum by (le, stage) (rate(gate_stage_seconds_bucket[5m]))) > 2.5
    for: 15m
    labels:
      severity: warning
    annotations:
      summary: One in twenty runs of the {{ $labels.stage }} stage takes over 2.5 seconds.
  - alert: GateLogDropsRows
    expr: sum(increase(gate_log_rows_dropped_total[10m])) > 0
    for: 0m
    labels:
      severity: critical
    annotations:
      summary: Decisions are not reaching the log. Check its disk.
  - alert: GateLogNotArchived
    expr: sum(increase(gate_log_upload_failures_total[10m])) > 0
    for: 15m
    labels:
      severity: warning
    annotations:
      summary: The log is not reaching its archive. It stays on the pods, and is lost with them.
