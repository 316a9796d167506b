# For `promtool test rules`. Every series is scraped once a minute, which is Prometheus's default.
rule_files: [../../../deploy/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a healthy server raises nothing, nor does another program that is down
    interval: 1m
    input_series:
      - {series: 'up{job="games", instance="a"}', values: 1x20}
      - {series: 'up{job="games", instance="database"}', values: 0x20}
      - {series: 'homing_build_info{job="games", instance="a", version="1"}', values: 1x20}
      - {series: 'homing_ticks_total{job="games", instance="a"}', values: 0+3600x9 0+3600x10}
      - {series: 'homing_draining{job="games", instance="a"}', values: 0x20}
      - {series: 'homing_certificate_expiry_timestamp_seconds{instance="a"}', values: 2592000x20}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS[20m])', eval_time: 20m, exp_samples: []}

  - name: ticks stop, and only the server that is not draining is reported
    interval: 1m
    input_series:
      - {series: 'homing_ticks_total{instance="stuck"}', values: 0+3600x5 18000x10}
      - {series: 'homing_draining{instance="stuck"}', values: 0x16}
      - {series: 'homing_ticks_total{instance="leaving"}', values: 0+3600x5 18000x10}
      - {series: 'homing_draining{instance="leaving"}', values: 0x4 1x11}
    alert_rule_test:
      - {alertname: HomingNotTicking, eval_time: 5m, exp_alerts: []}
      - alertname: HomingNotTicking
        eval_time: 8m
        exp_alerts:
          - exp_labels: {instance: stuck}
            exp_annotations: {summary: No room is ticking. Restart the server.}

  # With samples on the very second of an evaluation, a window of a minute would hold two.
  - name: ticks stop, and scrapes fall between evaluations
    interval: 30s
    input_series:
      - {series: 'homing_ticks_total{instance="stuck"}', values: _ 0 _ 3600 _ 3600 _ 3600 _ 3600 _ 3600}
      - {series: 'homing_draining{instance="stuck"}', values: _ 0 _ 0 _ 0 _ 0 _ 0 _ 0}
    alert_rule_test:
      - alertname: HomingNotTicking
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: stuck}
            exp_annotations: {summary: No room is ticking. Restart the server.}

  - name: one server dies and another never starts
    interval: 1m
    input_series:
      - {series: 'up{job="games", instance="died"}', values: 1x4 0x20}
      - {series: 'homing_build_info{job="games", instance="died", version="1"}', values: 1x4 stale}
      - {series: 'up{job="homing", instance="unborn"}', values: 0x25}
    alert_rule_test:
      - alertname: HomingDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: games, instance: died}
            exp_annotations: {summary: The server does not answer on its admin port.}
          - exp_labels: {job: homing, instance: unborn}
            exp_annotations: {summary: The server does not answer on its admin port.}

  - name: the last server drops out of service discovery
    interval: 1m
    input_series:
      - {series: 'homing_build_info{version="1"}', values: 1x4 stale}
    alert_rule_test:
      - {alertname: HomingAbsent, eval_time: 6m, exp_alerts: []}
      - alertname: HomingAbsent
        eval_time: 10m
        exp_alerts:
          - exp_annotations: {summary: No server is being scraped at all.}

  - name: a certificate has a week left
    interval: 1m
    input_series:
      - {series: 'homing_certificate_expiry_timestamp_seconds{instance="a"}', values: 604800x5}
    alert_rule_test:
      - alertname: HomingCertificateExpiring
        eval_time: 2m
        exp_alerts:
          - exp_labels: {instance: a}
            exp_annotations:
              summary: The certificate has under two weeks left. Renew it, and send SIGHUP.

  - name: one server's results are stuck, another's are only slow, and a third has lost one
    interval: 1m
    input_series:
      - {series: 'homing_results_waiting{instance="stuck"}', values: 1x20}
      - {series: 'homing_result_failed_tries_total{instance="stuck"}', values: 0+1x20}
      - {series: 'homing_results_waiting{instance="busy"}', values: 1x20}
      - {series: 'homing_result_failed_tries_total{instance="busy"}', values: 3x20}
      - {series: 'homing_results_dropped_total{instance="busy"}', values: 0x20}
      - {series: 'homing_results_dropped_total{instance="lossy"}', values: 0x10 1x9}
    alert_rule_test:
      - {alertname: HomingResultsStuck, eval_time: 5m, exp_alerts: []}
      - alertname: HomingResultsStuck
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: stuck}
            exp_annotations: {summary: The backend keeps refusing results. The log says why.}
      - alertname: HomingResultsLost
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: lossy}
            exp_annotations: {summary: A result was given up or found damaged. Recover it from the log.}

  - name: a script is stopped and a reload is refused, and both alerts pass in time
    interval: 1m
    input_series:
      - {series: 'homing_build_info{version="1"}', values: 1x25}
      - {series: 'homing_script_stops_total', values: 0x4 1x20}
      - {series: 'homing_reload_failures_total', values: 0x4 1x20}
    promql_expr_test:
      - {expr: 'count(ALERTS)', eval_time: 6m, exp_samples: [{labels: '{}', value: 2}]}
      - {expr: 'count(ALERTS)', eval_time: 20m, exp_samples: []}
