# For `promtool test rules`: each alert fires on its fault, and none on a healthy gate.
rule_files: [../../deploy/monitoring/alerts.yaml]
tests:
- interval: 1m
  input_series:
  - {series: gate_policy_broken, values: 1x40}
  alert_rule_test:
  - eval_time: 30m
    alertname: GatePolicyBroken
    exp_alerts:
    - exp_labels: {severity: warning}
      exp_annotations: {summary: 'The policy''s files have a mistake, and the last good policy stays in force. Run
          gate policy check.'}
- interval: 1m
  input_series:
  - {series: 'gate_recalibration_needed{tenant="hr",head="intent"}', values: 1x40}
  alert_rule_test:
  - eval_time: 30m
    alertname: GateRecalibrationNeeded
    exp_alerts:
    - exp_labels: {severity: warning, tenant: hr, head: intent}
      exp_annotations: {summary: The thresholds were chosen for other weights of the intent head. Run gate calibrate.}
- interval: 1m
  input_series:
  - {series: 'gate_decisions_total{tenant="hr",category="error"}', values: 0+5x40}
  - {series: 'gate_decisions_total{tenant="hr"}', values: 0+95x40}
  alert_rule_test:
  - eval_time: 30m
    alertname: GateScoringFails
    exp_alerts:
    - exp_labels: {severity: critical, tenant: hr}
      exp_annotations: {summary: Over 1% of requests cannot be read or scored. The gate's output says why.}
- interval: 1m
  input_series:
  - {series: 'gate_decisions_total{tenant="hr",action="refuse",stage="request"}', values: 0+1x18 18+50x22}
  - {series: 'gate_decisions_total{tenant="hr",action="allow",stage="request"}', values: 0+99x41}
  alert_rule_test:
  - eval_time: 30m
    alertname: GateRefusalsJumped
    exp_alerts:
    - exp_labels: {severity: warning, tenant: hr}
      exp_annotations: {summary: The share of refusals is over twice that of the day before. Look at the newest
          in the console.}
- interval: 1m
  input_series:
  - {series: 'gate_errors_total{code="overloaded"}', values: 0+1x40}
  alert_rule_test:
  - eval_time: 30m
    alertname: GateOverloaded
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations: {summary: Requests are turned away for lack of room. Add workers or replicas.}
- interval: 1m
  input_series:
  - {series: 'gate_errors_total{code="upstream_timeout"}', values: 0+10x40}
  - {series: 'gate_responses_total{route="proxy"}', values: 0+100x40}
  alert_rule_test:
  - eval_time: 30m
    alertname: GateUpstreamFails
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations: {summary: Over 5% of proxied requests get no whole reply from their upstream.}
- interval: 1m
  input_series:
  - {series: 'gate_stage_seconds_bucket{stage="text",le="2.5"}', values: 0+1x40}
  - {series: 'gate_stage_seconds_bucket{stage="text",le="5"}', values: 0+10x40}
  - {series: 'gate_stage_seconds_bucket{stage="text",le="+Inf"}', values: 0+10x40}
  alert_rule_test:
  - eval_time: 30m
    alertname: GateSlow
    exp_alerts:
    - exp_labels: {severity: warning, stage: text}
      exp_annotations: {summary: One in twenty runs of the text stage takes over 2.5 seconds.}
- interval: 1m
  input_series:
  - {series: gate_log_rows_dropped_total, values: 0+1x40}
  alert_rule_test:
  - eval_time: 30m
    alertname: GateLogDropsRows
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations: {summary: Decisions are not reaching the log. Check its disk.}
- interval: 1m
  input_series:
  - {series: gate_log_upload_failures_total, values: 0+1x40}
  alert_rule_test:
  - eval_time: 30m
    alertname: GateLogNotArchived
    exp_alerts:
    - exp_labels: {severity: warning}
      exp_annotations: {summary: 'The log is not reaching its archive. It stays on the pods, and is lost with them.'}
- interval: 1m
  input_series:
  - {series: gate_policy_broken, values: '0x40'}
  - {series: 'gate_recalibration_needed{head="intent"}', values: '0x40'}
  - {series: 'gate_decisions_total{action="refuse",stage="request"}', values: 0+10x40}
  - {series: 'gate_decisions_total{action="allow",stage="request"}', values: 0+90x40}
  - {series: 'gate_errors_total{code="overloaded"}', values: 3x40}
  - {series: 'gate_responses_total{route="proxy"}', values: 0+100x40}
  - {series: gate_log_rows_dropped_total, values: '0x40'}
  - {series: gate_log_upload_failures_total, values: 2x40}
  alert_rule_test:
  - {eval_time: 30m, alertname: GatePolicyBroken}
  - {eval_time: 30m, alertname: GateRecalibrationNeeded}
  - {eval_time: 30m, alertname: GateScoringFails}
  - {eval_time: 30m, alertname: GateRefusalsJumped}
  - {eval_time: 30m, alertname: GateOverloaded}
  - {eval_time: 30m, alertname: GateUpstreamFails}
  - {eval_time: 30m, alertname: GateSlow}
  - {eval_time: 30m, alertname: GateLogDropsRows}
  - {eval_time: 30m, alertname: GateLogNotArchived}
