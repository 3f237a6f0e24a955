rule_files: [../../../deploy/alerts.yml]
tests:
  - name: a healthy job raises nothing
    interval: 1m
    input_series:
      - {series: 'flink_taskmanager_job_task_operator_tapline_samples{job_name="tapline"}', values: 0+1000x40}
      - {series: 'flink_taskmanager_job_task_operator_tapline_reason_rejects{job_name="tapline",reason="empty"}', values: 0+1x40}
      - {series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="tapline"}', values: 0+6x40}
      - {series: 'flink_taskmanager_job_task_operator_tapline_channel_limit_used{job_name="tapline"}', values: 0.5+0x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 35m, exp_samples: []}
  - name: a sick job raises every alert but one
    interval: 1m
    input_series:
      - {series: 'flink_taskmanager_job_task_operator_tapline_samples{job_name="tapline"}', values: 0+1000x40}
      - {series: 'flink_taskmanager_job_task_operator_tapline_reason_rejects{job_name="tapline",reason="input_lost"}', values: 0+50x40}
      - {series: 'flink_taskmanager_job_task_operator_tapline_divergences{job_name="tapline"}', values: 0+1x40}
      - {series: 'flink_taskmanager_job_task_operator_pendingRecords{job_name="tapline"}', values: 0+50000x40}
      - {series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="tapline"}', values: 7+0x40}
      - {series: 'flink_jobmanager_job_numRestarts{job_name="tapline"}', values: 0+1x40}
      - {series: 'flink_taskmanager_job_task_operator_tapline_channel_limit_used{job_name="tapline"}', values: 1+0x40}
      - {series: 'flink_taskmanager_job_task_operator_tapline_channel_limit_used{job_name="other"}', values: 0.9+0x40}
      - {series: 'flink_taskmanager_job_task_operator_tapline_group_memory_used{job_name="tapline"}', values: 0.9+0x40}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 35m, exp_samples: [{labels: "{}", value: 9}]}
  - name: no job raises that one
    interval: 1m
    alert_rule_test:
      - eval_time: 10m
        alertname: TaplineDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No Tapline task is running.}
