# Prometheus alerting rules for homing-server. They suit scrapes up to a minute apart.
groups:
  - name: homing
    rules:
      # A target counts as ours by its job's name, or by what it has served in the last day.
      - alert: HomingDown
        expr: |
          up{job=~".*homing.*"} == 0
          or (up == 0 and on(job, instance) last_over_time(homing_build_info[1d]))
        for: 2m
        annotations:
          summary: The server does not answer on its admin port.

      # Service discovery drops a dead server's target, and its `up` with it.
      - alert: HomingAbsent
        expr: absent(homing_build_info)
        for: 5m
        annotations:
          summary: No server is being scraped at all.

      - alert: HomingNotTicking
        expr: rate(homing_ticks_total[3m]) == 0 and homing_draining == 0
        annotations:
          summary: No room is ticking. Restart the server.

      - alert: HomingTicksOverrun
        expr: rate(homing_tick_overruns_total[5m]) / rate(homing_ticks_total[5m]) > 0.01
        for: 5m
        annotations:
          summary: Over 1% of ticks are late. Add CPU, or carry fewer rooms or missiles.

      - alert: HomingOverloaded
        expr: avg_over_time(homing_overload_ratio[5m]) > 0.5
        annotations:
          summary: Players get less detail so that the tick can hold. Add CPU, or carry fewer rooms.

      - alert: HomingLosingInput
        expr: rate(homing_discarded_messages_total{reason=~"receive_buffer_full|worker_queue_full"}[5m]) > 1
        for: 5m
        annotations:
          summary: The server reads too slowly. Raise net.core.rmem_max, or add CPU.

      - alert: HomingUdpBlocked
        expr: homing_clients{transport="tcp"} > 10 and ignoring(transport) homing_clients{transport="udp"} == 0
        for: 5m
        annotations:
          summary: Every client is on TCP. Check that the UDP port is open and published.

      - alert: HomingTurningPlayersAway
        expr: increase(homing_refusals_total{reason=~"server_full|too_many_rooms"}[5m]) > 0
        for: 5m
        annotations:
          summary: The server is at a limit. Add servers, or raise the limit.

      - alert: HomingCertificateExpiring
        expr: homing_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        annotations:
          summary: The certificate has under two weeks left. Renew it, and send SIGHUP.

      - alert: HomingRecordingStopped
        expr: increase(homing_recording_failures_total[10m]) > 0
        annotations:
          summary: A recording stopped. Check the disk.

      - alert: HomingResultsStuck
        expr: homing_results_waiting > 0 and increase(homing_result_failed_tries_total[5m]) > 0
        for: 10m
        annotations:
          summary: The backend keeps refusing results. The log says why.

      - alert: HomingResultsLost
        expr: increase(homing_results_dropped_total[10m]) > 0
        annotations:
          summary: A result was given up or found damaged. Recover it from the log.

      - alert: HomingScriptStopped
        expr: increase(homing_script_stops_total[10m]) > 0
        annotations:
          summary: A script was stopped, and its room closed. The log says why.

      - alert: HomingReloadRefused
        expr: increase(homing_reload_failures_total[10m]) > 0
        annotations:
          summary: A reload found a bad file. Mend it, or the server may not start again.
