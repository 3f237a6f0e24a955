# Flink exports counters as gauges that start over at a restart, which increase() allows for.
groups:
  - name: tapline
    rules:
      - alert: TaplineDown
        expr: absent(flink_taskmanager_job_task_operator_tapline_samples)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Tapline task is running.
      - alert: TaplineNotCheckpointing
        expr: changes(flink_jobmanager_job_numberOfCompletedCheckpoints{job_name=~"tapline.*"}[10m]) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} completes no checkpoint, so it commits no result."
      - alert: TaplineInputLost
        expr: sum by (job_name) (flink_taskmanager_job_task_operator_tapline_reason_rejects{reason="input_lost"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "Input of {{ $labels.job_name }} was deleted before it was read; the rejects topic has the offsets."
      - alert: TaplineTooManyChannels
        expr: max by (job_name) (flink_taskmanager_job_task_operator_tapline_channel_limit_used) >= 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} has no room for new channels and rejects them; the rejects topic has their names."
      - alert: TaplineNearChannelLimit
        expr: 0.8 < max by (job_name) (flink_taskmanager_job_task_operator_tapline_channel_limit_used) < 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} has used over 80% of its room for channels."
      - alert: TaplineNearGroupLimit
        expr: max by (job_name) (flink_taskmanager_job_task_operator_tapline_group_memory_used) > 0.8
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} has used over 80% of its room for groups and joins."
      - alert: TaplineRestarting
        expr: increase(flink_jobmanager_job_numRestarts{job_name=~"tapline.*"}[15m]) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} keeps restarting; Flink's exception history says why."
      - alert: TaplineFallingBehind
        expr: |
          sum by (job_name) (flink_taskmanager_job_task_operator_pendingRecords{job_name=~"tapline.*"}) > 100000
          and sum by (job_name) (deriv(flink_taskmanager_job_task_operator_pendingRecords[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The backlog of {{ $labels.job_name }} keeps growing."
      - alert: TaplineRejecting
        expr: |
          sum by (job_name) (rate(flink_taskmanager_job_task_operator_tapline_reason_rejects[10m]))
          > 0.01 * sum by (job_name) (rate(flink_taskmanager_job_task_operator_tapline_samples[10m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} rejects over 1% of its input."
      - alert: TaplineDiverging
        expr: sum by (job_name) (increase(flink_taskmanager_job_task_operator_tapline_divergences[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A filter of {{ $labels.job_name }} ran away; the TaskManager's log gives a safe eta."
