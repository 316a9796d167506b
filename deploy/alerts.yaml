# Prometheus alerting rules for homing-server.
groups:
  - name: homing
    rules:
      - alert: HomingNotTicking
        expr: rate(homing_ticks_total[1m]) == 0 and homing_draining == 0
        annotations:
          summary: No room is ticking. Restart the server.

      - alert: HomingTicksOverrun
        expr: rate(homing_tick_overruns_total[5m]) / rate(homing_ticks_total[5m]) > 0.01
        for: 5m
        annotations:
          summary: Over 1% of ticks are late. Add CPU, or carry fewer rooms or missiles.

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

      - alert: HomingRecordingStopped
        expr: increase(homing_recording_failures_total[10m]) > 0
        annotations:
          summary: A recording stopped. Check the disk.
