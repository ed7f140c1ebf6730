apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: assay
spec:
  groups:
    - name: assay
      rules:
        - alert: AssayShardDown
          # The gateway reports only the shards of a finished graph, so none during the first scan.
          expr: |
            min by (shard) (assay_shard_up
              or label_replace(up{job="assay", component="shard"}, "shard", "$1", "pod", "assay-shard-(.*)")) == 0
          for: 3m
          labels: {severity: critical}
          annotations:
            summary: Shard {{ $labels.shard }} does not answer, and the queries that need it fail.
            runbook_url: https://github.com/assay-btc/assay/blob/main/docs/operating/runbook.md#a-shard-is-down-or-damaged

        - alert: AssayShardDamaged
          # A counter appears with its first call, which increase() cannot see.
          expr: |
            sum(increase(grpc_server_handled_total{job="assay", grpc_code="DataLoss"}[15m])) > 0
              or sum(grpc_server_handled_total{job="assay", grpc_code="DataLoss"}
                unless grpc_server_handled_total{job="assay", grpc_code="DataLoss"} offset 15m) > 0
          labels: {severity: critical}
          annotations:
            summary: A call met a damaged page.
            runbook_url: https://github.com/assay-btc/assay/blob/main/docs/operating/runbook.md#a-shard-is-down-or-damaged

        - alert: AssayJobFailed
          expr: max(assay_jobs{state="failed"}) > min(min_over_time(assay_jobs{state="failed"}[1h]))
          labels: {severity: warning}
          annotations:
            summary: A job failed in the last hour.
            runbook_url: https://github.com/assay-btc/assay/blob/main/docs/operating/runbook.md#a-job-failed

        - alert: AssayDiskFilling
          expr: assay_shard_free_bytes / (assay_shard_free_bytes + assay_shard_used_bytes) < 0.15
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: The disk of {{ $labels.pod }} has {{ $value | humanizePercentage }} free.
            runbook_url: https://github.com/assay-btc/assay/blob/main/docs/operating/runbook.md#a-disk-is-filling-up

        - alert: AssayNoWorker
          expr: |
            max by (role) (assay_queue_backlog) > 0
              unless on (role) label_replace(assay_tasks_running > 0, "role", "$1", "component", "(.*)")
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Tasks are waiting, and no {{ $labels.role }} is running one.
            runbook_url: https://github.com/assay-btc/assay/blob/main/docs/operating/runbook.md#the-backlog-does-not-shrink

        - alert: AssayBacklogStuck
          expr: |
            max by (role) (assay_queue_backlog) > 0
              and max by (role) (changes(assay_queue_backlog[10m])) == 0
          # One task can be the clustering of the whole graph.
          for: 2h
          labels: {severity: warning}
          annotations:
            summary: The {{ $labels.role }} backlog has not moved for two hours.
            runbook_url: https://github.com/assay-btc/assay/blob/main/docs/operating/runbook.md#the-backlog-does-not-shrink

        - alert: AssayFollowerStalled
          expr: max(assay_follower_stalled) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: New blocks are not reaching the graph, so no alert is raised on them.
            runbook_url: https://github.com/assay-btc/assay/blob/main/docs/operating/runbook.md#the-follower-is-stalled

        - alert: AssayGatewayErrors
          expr: |
            sum(rate(grpc_server_handled_total{job="assay", component="gateway", grpc_code=~"Unknown|Internal|Unavailable|DataLoss|DeadlineExceeded"}[5m]))
              / sum(rate(grpc_server_handled_total{job="assay", component="gateway"}[5m])) > 0.05
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: The gateway fails {{ $value | humanizePercentage }} of its calls.
            runbook_url: https://github.com/assay-btc/assay/blob/main/docs/operating/runbook.md#the-gateway-returns-errors

        - alert: AssayGatewayDown
          expr: absent(up{job="assay", component="gateway"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No gateway answers, so the alerts on shards, jobs and backlog are blind too.
            runbook_url: https://github.com/assay-btc/assay/blob/main/docs/operating/runbook.md#the-gateway-returns-errors
