# Cases for "promtool test rules". Each says which alerts fire, and so that no other does.
rule_files: [rules.json]
tests:
  - name: a shard restarts, and later stays down
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x200}
      - {series: 'assay_shard_up{shard="0"}', values: 1x30}
      - {series: 'assay_shard_up{shard="1"}', values: 1 0 0 1x6 0x20}
    promql_expr_test:
      - {expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 2m, exp_samples: []}
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="AssayShardDown"}', value: 1}]}

  - name: a shard dies during the first scan
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x200}
      - {series: 'up{job="assay", component="shard", pod="assay-shard-1"}', values: 1x9 0x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: []}
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="AssayShardDown"}', value: 1}]}

  - name: one call meets a damaged page, and later another
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x200}
      - {series: 'grpc_server_handled_total{job="assay", component="gateway", grpc_code="OK"}', values: 0+100x60}
      - {series: 'grpc_server_handled_total{job="assay", component="gateway", grpc_code="DataLoss"}', values: _x10 1x34 2x15}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: []}
      - {expr: *firing, eval_time: 12m, exp_samples: [{labels: '{alertname="AssayShardDamaged"}', value: 1}]}
      - {expr: *firing, eval_time: 40m, exp_samples: []}
      - {expr: *firing, eval_time: 50m, exp_samples: [{labels: '{alertname="AssayShardDamaged"}', value: 1}]}

  - name: an old failure is quiet, and a new one is not
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x200}
      - {series: 'assay_jobs{state="failed"}', values: 1x9 2x100}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: []}
      - {expr: *firing, eval_time: 12m, exp_samples: [{labels: '{alertname="AssayJobFailed"}', value: 1}]}
      - {expr: *firing, eval_time: 90m, exp_samples: []}

  - name: a disk fills
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x200}
      - {series: 'assay_shard_free_bytes{pod="a"}', values: 100-5x18 10x20}
      - {series: 'assay_shard_used_bytes{pod="a"}', values: 0+5x18 90x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="AssayDiskFilling"}', value: 1}]}

  - name: no parser starts while a grapher works
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x200}
      - {series: 'assay_queue_backlog{role="parser"}', values: 9x30}
      - {series: 'assay_queue_backlog{role="grapher"}', values: 90-1x30}
      - {series: 'assay_tasks_running{component="grapher"}', values: 2x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="AssayNoWorker"}', value: 1}]}

  - name: the follower's node is away
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x200}
      - {series: 'assay_follower_stalled', values: 1x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="AssayFollowerStalled"}', value: 1}]}

  - name: one task runs for an hour, and then for two
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x200}
      - {series: 'assay_queue_backlog{role="grapher"}', values: 1x200}
      - {series: 'assay_tasks_running{component="grapher"}', values: 1x200}
    promql_expr_test:
      - {expr: *firing, eval_time: 60m, exp_samples: []}
      - {expr: *firing, eval_time: 130m, exp_samples: [{labels: '{alertname="AssayBacklogStuck"}', value: 1}]}

  - name: callers err, and later the gateway does
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x200}
      - {series: 'grpc_server_handled_total{job="assay", component="gateway", grpc_code="OK"}', values: 0+10x60}
      - {series: 'grpc_server_handled_total{job="assay", component="gateway", grpc_code="NotFound"}', values: 0+10x60}
      - {series: 'grpc_server_handled_total{job="assay", component="gateway", grpc_code="Unavailable"}', values: 0x29 0+10x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 25m, exp_samples: []}
      - {expr: *firing, eval_time: 50m, exp_samples: [{labels: '{alertname="AssayGatewayErrors"}', value: 1}]}

  - name: the gateway goes
    interval: 1m
    input_series:
      - {series: 'up{job="assay", component="gateway"}', values: 1x9 0x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 12m, exp_samples: []}
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="AssayGatewayDown"}', value: 1}]}
