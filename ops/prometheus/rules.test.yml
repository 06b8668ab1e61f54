# promtool test rules ops/prometheus/rules.test.yml
# Each alert is quiet before its time, fires once for the consumer "ledger" alone, and clears.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - series: 'backstop_dead_letters{consumer="ledger",instance="a",verdict="safe"}'
        values: 60x20 0x10
      - series: 'backstop_dead_letters{consumer="ledger",instance="b",verdict="safe"}'
        values: 60x20 0x10
      - series: 'backstop_dead_letters{consumer="ledger",instance="a",verdict="unsafe"}'
        values: 41x30
      - series: 'backstop_dead_letters{consumer="ledger",instance="b",verdict="unsafe"}'
        values: 41x30
      - series: 'backstop_dead_letters{consumer="healthy",instance="a",verdict="safe"}'
        values: 100x30
      - series: 'backstop_dead_letters{consumer="healthy",instance="b",verdict="safe"}'
        values: 100x30
    alert_rule_test:
      - {alertname: BackstopDeadLettersHigh, eval_time: 14m}
      - alertname: BackstopDeadLettersHigh
        eval_time: 16m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: ledger has 101 dead letters
              runbook_url: docs/runbook.md#dead-letters-high
      - {alertname: BackstopDeadLettersHigh, eval_time: 22m}

  - interval: 1m
    input_series:
      - series: 'backstop_dead_letters{consumer="ledger",instance="a",verdict="needs-fix"}'
        values: 0+1x30 30x20
      - series: 'backstop_dead_letters{consumer="healthy",instance="a",verdict="safe"}'
        values: 0x15 50x35
    alert_rule_test:
      - {alertname: BackstopDeadLettersGrowing, eval_time: 19m}
      - alertname: BackstopDeadLettersGrowing
        eval_time: 21m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: ticket}
            exp_annotations:
              summary: ledger keeps making dead letters
              runbook_url: docs/runbook.md#dead-letters-growing
      - {alertname: BackstopDeadLettersGrowing, eval_time: 40m}

  - interval: 1m
    input_series:
      - series: 'backstop_dead_letters_age_seconds{consumer="ledger",instance="a"}'
        values: 86100+60x20 0x5
      - series: 'backstop_dead_letters_age_seconds{consumer="ledger",instance="b"}'
        values: 86100+60x20 0x5
      - series: 'backstop_dead_letters_age_seconds{consumer="healthy",instance="a"}'
        values: 80000x25
    alert_rule_test:
      - {alertname: BackstopDeadLetterUnreviewed, eval_time: 10m}
      - alertname: BackstopDeadLetterUnreviewed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: ticket}
            exp_annotations:
              summary: ledger has a dead letter that is over a day old
              runbook_url: docs/runbook.md#dead-letter-unreviewed
      - {alertname: BackstopDeadLetterUnreviewed, eval_time: 23m}

  - interval: 1m
    input_series:
      - series: 'backstop_backlog_age_seconds{consumer="ledger",instance="a"}'
        values: 0+60x15 0x5
      - series: 'backstop_backlog_age_seconds{consumer="ledger",instance="b"}'
        values: 0+60x15 0x5
      - series: 'backstop_backlog_age_seconds{consumer="healthy",instance="a"}'
        values: 299x20
    alert_rule_test:
      - {alertname: BackstopBacklogOld, eval_time: 10m}
      - alertname: BackstopBacklogOld
        eval_time: 12m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: ledger is over 5 minutes behind
              runbook_url: docs/runbook.md#backlog-old
      - {alertname: BackstopBacklogOld, eval_time: 18m}

  - interval: 1m
    input_series:
      - series: 'backstop_parked_age_seconds{consumer="ledger",instance="a"}'
        values: 3601x10 0x5
      - series: 'backstop_parked_age_seconds{consumer="ledger",instance="b"}'
        values: 3601x10 0x5
      - series: 'backstop_parked_age_seconds{consumer="healthy",instance="a"}'
        values: 3000x15
    alert_rule_test:
      - {alertname: BackstopParkedOld, eval_time: 4m}
      - alertname: BackstopParkedOld
        eval_time: 6m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: ticket}
            exp_annotations:
              summary: ledger has a message that has been parked for over an hour
              runbook_url: docs/runbook.md#parked-old
      - {alertname: BackstopParkedOld, eval_time: 13m}

  - interval: 1m
    input_series:
      - series: 'backstop_backlog{consumer="ledger",instance="a"}'
        values: 9x30
      - series: 'backstop_backlog{consumer="ledger",instance="b"}'
        values: 9x30
      - series: 'backstop_messages_total{consumer="ledger",instance="a",outcome="done"}'
        values: 0+5x5 25x14 26+5x10
      - series: 'backstop_messages_total{consumer="ledger",instance="b",outcome="done"}'
        values: 0+5x5 25x14 26+5x10
      - series: 'backstop_paused{consumer="ledger",instance="a"}'
        values: 0x30
      - series: 'backstop_paused{consumer="ledger",instance="b"}'
        values: 0x30
      - series: 'backstop_backlog{consumer="idle",instance="a"}'
        values: 0x30
      - series: 'backstop_messages_total{consumer="idle",instance="a",outcome="done"}'
        values: 7x30
      - series: 'backstop_backlog{consumer="paused",instance="a"}'
        values: 9x30
      - series: 'backstop_messages_total{consumer="paused",instance="a",outcome="done"}'
        values: 7x30
      - series: 'backstop_paused{consumer="paused",instance="a"}'
        values: 1x30
    alert_rule_test:
      - {alertname: BackstopConsumerStalled, eval_time: 13m}
      - alertname: BackstopConsumerStalled
        eval_time: 17m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: ledger has a backlog and finishes nothing
              runbook_url: docs/runbook.md#consumer-stalled
      - {alertname: BackstopConsumerStalled, eval_time: 24m}

  - interval: 1m
    input_series:
      - series: 'backstop_store_up{consumer="ledger",instance="a"}'
        values: 1x4 stale _x10 1x5
      - series: 'backstop_store_up{consumer="ledger",instance="b"}'
        values: 1x4 stale _x10 1x5
      - series: 'backstop_store_up{consumer="healthy",instance="a"}'
        values: 1x21
      - series: 'backstop_store_up{consumer="healthy",instance="b"}'
        values: 1x4 stale
    alert_rule_test:
      - {alertname: BackstopConsumerAbsent, eval_time: 9m}
      - alertname: BackstopConsumerAbsent
        eval_time: 11m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: No instance of ledger is running
              runbook_url: docs/runbook.md#consumer-absent
      - {alertname: BackstopConsumerAbsent, eval_time: 18m}

  - interval: 1m
    input_series:
      - series: 'backstop_store_up{consumer="ledger",instance="a"}'
        values: 1x4 stale _x10 1x5
    alert_rule_test:
      - {alertname: BackstopNoConsumers, eval_time: 9m}
      - alertname: BackstopNoConsumers
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: Prometheus sees no Backstop consumer
              runbook_url: docs/runbook.md#consumer-absent
      - {alertname: BackstopNoConsumers, eval_time: 18m}

  - interval: 1m
    input_series:
      - series: 'backstop_outbox_pending{consumer="shop",instance="a",destination="kafka:placed"}'
        values: 0x20
    alert_rule_test:
      - {alertname: BackstopNoConsumers, eval_time: 11m}
      - {alertname: BackstopConsumerAbsent, eval_time: 11m}

  - interval: 1m
    input_series:
      - series: 'backstop_paused{consumer="ledger",instance="a"}'
        values: 1x20 0x5
      - series: 'backstop_paused{consumer="ledger",instance="b"}'
        values: 1x20 0x5
      - series: 'backstop_store_up{consumer="ledger",instance="a"}'
        values: 1x25
      - series: 'backstop_store_up{consumer="ledger",instance="b"}'
        values: 1x25
      - series: 'backstop_paused{consumer="cut-off",instance="a"}'
        values: 1x25
      - series: 'backstop_store_up{consumer="cut-off",instance="a"}'
        values: 0x25
    alert_rule_test:
      - {alertname: BackstopConsumerPaused, eval_time: 14m}
      - alertname: BackstopConsumerPaused
        eval_time: 16m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: ledger takes no new messages
              runbook_url: docs/runbook.md#consumer-paused
      - {alertname: BackstopConsumerPaused, eval_time: 23m}

  - interval: 1m
    input_series:
      - series: 'backstop_store_up{consumer="ledger",instance="a"}'
        values: 0x5 1x5
      - series: 'backstop_store_up{consumer="ledger",instance="b"}'
        values: 0x5 1x5
      - series: 'backstop_store_up{consumer="healthy",instance="a"}'
        values: 1 0 1x9
    alert_rule_test:
      - {alertname: BackstopStoreDown, eval_time: 1m}
      - alertname: BackstopStoreDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: ledger cannot use PostgreSQL
              runbook_url: docs/runbook.md#store-down
      - {alertname: BackstopStoreDown, eval_time: 8m}

  - interval: 1m
    input_series:
      - series: 'backstop_store_outages_total{consumer="ledger",instance="a"}'
        values: 0+1x10 10x15
      - series: 'backstop_store_outages_total{consumer="healthy",instance="a"}'
        values: 0 1 2x23
    alert_rule_test:
      - {alertname: BackstopStoreFlapping, eval_time: 3m}
      - alertname: BackstopStoreFlapping
        eval_time: 8m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: ledger keeps losing PostgreSQL
              runbook_url: docs/runbook.md#store-flapping
      - {alertname: BackstopStoreFlapping, eval_time: 22m}

  - interval: 1m
    input_series:
      - series: 'backstop_slowed{consumer="ledger",instance="a",reason="vacuum-blocked"}'
        values: 1x8 0x5
      - series: 'backstop_slowed{consumer="healthy",instance="a",reason="vacuum-blocked"}'
        values: 1 1 0x11
      - series: 'backstop_slowed{consumer="healthy",instance="a",reason="redrive"}'
        values: 1x13
    alert_rule_test:
      - {alertname: BackstopVacuumBlocked, eval_time: 4m}
      - alertname: BackstopVacuumBlocked
        eval_time: 6m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: ticket}
            exp_annotations:
              summary: An open transaction slows ledger down
              runbook_url: docs/runbook.md#vacuum-blocked
      - {alertname: BackstopVacuumBlocked, eval_time: 10m}

  - interval: 1m
    input_series:
      - series: 'backstop_slowed{consumer="ledger",instance="a",reason="cannot-decrypt"}'
        values: 1x4 0x35
      - series: 'backstop_slowed{consumer="ledger",instance="a",reason="not-encrypting"}'
        values: 1x35 0x4
      - series: 'backstop_slowed{consumer="deploying",instance="a",reason="not-encrypting"}'
        values: 1x20 0x19
    alert_rule_test:
      - {alertname: BackstopCannotDecrypt, eval_time: 1m}
      - alertname: BackstopCannotDecrypt
        eval_time: 3m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: ledger cannot decrypt a stored message
              runbook_url: docs/runbook.md#cannot-decrypt
      - {alertname: BackstopCannotDecrypt, eval_time: 6m}
      - {alertname: BackstopNotEncrypting, eval_time: 20m}
      - alertname: BackstopNotEncrypting
        eval_time: 31m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: ticket}
            exp_annotations:
              summary: ledger has a cipher, but stores in clear
              runbook_url: docs/runbook.md#not-encrypting
      - {alertname: BackstopNotEncrypting, eval_time: 38m}

  - interval: 1m
    input_series:
      - series: 'backstop_breaker_open{consumer="ledger",instance="a"}'
        values: 0 1x4 0x5
      - series: 'backstop_breaker_open{consumer="ledger",instance="b"}'
        values: 0 1x4 0x5
      - series: 'backstop_breaker_open{consumer="healthy",instance="a"}'
        values: 0 0 1 0x8
    alert_rule_test:
      - {alertname: BackstopBreakerOpen, eval_time: 1m}
      - alertname: BackstopBreakerOpen
        eval_time: 3m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: The breaker of ledger is open
              runbook_url: docs/runbook.md#breaker-open
      - {alertname: BackstopBreakerOpen, eval_time: 8m}

  - interval: 1m
    input_series:
      - series: 'backstop_dependency_breaker_open{consumer="ledger",instance="a",dependency="psp"}'
        values: 0 3x4 0x5
      - series: 'backstop_dependency_breaker_open{consumer="ledger",instance="b",dependency="psp"}'
        values: 0 3x4 0x5
      - series: 'backstop_dependency_breaker_open{consumer="healthy",instance="a",dependency="psp"}'
        values: 0x10
    alert_rule_test:
      - {alertname: BackstopDependencyBreakerOpen, eval_time: 1m}
      - alertname: BackstopDependencyBreakerOpen
        eval_time: 3m
        exp_alerts:
          - exp_labels: {consumer: ledger, dependency: psp, severity: page}
            exp_annotations:
              summary: ledger has stopped calling psp
              runbook_url: docs/runbook.md#dependency-breaker-open
      - {alertname: BackstopDependencyBreakerOpen, eval_time: 8m}

  - interval: 1m
    input_series:
      - series: 'backstop_messages_total{consumer="ledger",instance="a",outcome="retry"}'
        values: 0+20x15 300x15
      - series: 'backstop_messages_total{consumer="ledger",instance="b",outcome="retry"}'
        values: 0+20x15 300x15
      - series: 'backstop_messages_total{consumer="ledger",instance="a",outcome="done"}'
        values: 0+80x30
      - series: 'backstop_messages_total{consumer="ledger",instance="b",outcome="done"}'
        values: 0+80x30
      - series: 'backstop_messages_total{consumer="healthy",instance="a",outcome="retry"}'
        values: 0+5x30
      - series: 'backstop_messages_total{consumer="healthy",instance="a",outcome="done"}'
        values: 0+95x30
    alert_rule_test:
      - {alertname: BackstopRetryRateHigh, eval_time: 9m}
      - alertname: BackstopRetryRateHigh
        eval_time: 13m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: ticket}
            exp_annotations:
              summary: ledger retries over 10% of its messages
              runbook_url: docs/runbook.md#retry-rate-high
      - {alertname: BackstopRetryRateHigh, eval_time: 25m}

  - interval: 1m
    input_series:
      - series: 'backstop_dependency_fallbacks_total{consumer="ledger",instance="a",dependency="psp"}'
        values: 0+20x15 300x15
      - series: 'backstop_dependency_fallbacks_total{consumer="ledger",instance="b",dependency="psp"}'
        values: 0+20x15 300x15
      - series: 'backstop_dependency_calls_total{consumer="ledger",instance="a",dependency="psp",result="success"}'
        values: 0+100x30
      - series: 'backstop_dependency_calls_total{consumer="ledger",instance="b",dependency="psp",result="success"}'
        values: 0+100x30
      - series: 'backstop_dependency_fallbacks_total{consumer="healthy",instance="a",dependency="psp"}'
        values: 0+5x30
      - series: 'backstop_dependency_calls_total{consumer="healthy",instance="a",dependency="psp",result="success"}'
        values: 0+100x30
    alert_rule_test:
      - {alertname: BackstopFallbackRateHigh, eval_time: 4m}
      - alertname: BackstopFallbackRateHigh
        eval_time: 8m
        exp_alerts:
          - exp_labels: {consumer: ledger, dependency: psp, severity: ticket}
            exp_annotations:
              summary: ledger goes on without psp in over 10% of calls
              runbook_url: docs/runbook.md#fallback-rate-high
      - {alertname: BackstopFallbackRateHigh, eval_time: 25m}

  - interval: 1m
    input_series:
      - series: 'backstop_handler_duration_seconds_bucket{consumer="ledger",instance="a",le="5.0"}'
        values: 0+90x15 1450+100x14
      - series: 'backstop_handler_duration_seconds_bucket{consumer="ledger",instance="a",le="10.0"}'
        values: 0+100x30
      - series: 'backstop_handler_duration_seconds_bucket{consumer="ledger",instance="a",le="+Inf"}'
        values: 0+100x30
      - series: 'backstop_handler_duration_seconds_bucket{consumer="healthy",instance="a",le="5.0"}'
        values: 0+100x30
      - series: 'backstop_handler_duration_seconds_bucket{consumer="healthy",instance="a",le="+Inf"}'
        values: 0+100x30
    alert_rule_test:
      - {alertname: BackstopHandlerSlow, eval_time: 9m}
      - alertname: BackstopHandlerSlow
        eval_time: 13m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: ticket}
            exp_annotations:
              summary: The p99 of the handler of ledger is over 5 seconds
              runbook_url: docs/runbook.md#handler-slow
      - {alertname: BackstopHandlerSlow, eval_time: 25m}

  - interval: 1m
    input_series:
      - series: 'backstop_pool_active{consumer="ledger",instance="a"}'
        values: 13x10 2x10
      - series: 'backstop_pool_max{consumer="ledger",instance="a"}'
        values: 16x20
      - series: 'backstop_pool_active{consumer="healthy",instance="a"}'
        values: 12x20
      - series: 'backstop_pool_max{consumer="healthy",instance="a"}'
        values: 16x20
    alert_rule_test:
      - {alertname: BackstopPoolBusy, eval_time: 4m}
      - alertname: BackstopPoolBusy
        eval_time: 6m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: ticket}
            exp_annotations:
              summary: ledger uses over 80% of its connection pool
              runbook_url: docs/runbook.md#pool-busy
      - {alertname: BackstopPoolBusy, eval_time: 18m}

  - interval: 1m
    input_series:
      - series: 'backstop_outbox_lag_seconds{consumer="ledger",instance="a",destination="kafka:receipts"}'
        values: 301x10 0x5
      - series: 'backstop_outbox_lag_seconds{consumer="ledger",instance="b",destination="kafka:receipts"}'
        values: 301x10 0x5
      - series: 'backstop_outbox_lag_seconds{consumer="healthy",instance="a",destination="kafka:receipts"}'
        values: 2x15
    alert_rule_test:
      - {alertname: BackstopOutboxLagging, eval_time: 4m}
      - alertname: BackstopOutboxLagging
        eval_time: 6m
        exp_alerts:
          - exp_labels: {consumer: ledger, destination: "kafka:receipts", severity: page}
            exp_annotations:
              summary: ledger is over 5 minutes late in sending to kafka:receipts
              runbook_url: docs/runbook.md#outbox-lagging
      - {alertname: BackstopOutboxLagging, eval_time: 13m}

  - interval: 1m
    input_series:
      - series: 'backstop_outbox_set_aside{consumer="ledger",instance="a",destination="kafka:receipts"}'
        values: 1x10 0x5
      - series: 'backstop_outbox_set_aside{consumer="ledger",instance="b",destination="kafka:receipts"}'
        values: 1x10 0x5
      - series: 'backstop_outbox_set_aside{consumer="healthy",instance="a",destination="kafka:receipts"}'
        values: 0x15
    alert_rule_test:
      - {alertname: BackstopOutboxSetAside, eval_time: 4m}
      - alertname: BackstopOutboxSetAside
        eval_time: 6m
        exp_alerts:
          - exp_labels: {consumer: ledger, destination: "kafka:receipts", severity: ticket}
            exp_annotations:
              summary: kafka:receipts refuses messages from ledger
              runbook_url: docs/runbook.md#outbox-set-aside
      - {alertname: BackstopOutboxSetAside, eval_time: 13m}

  - interval: 1m
    input_series:
      - series: 'backstop_offsets_skipped_total{consumer="ledger",instance="a"}'
        values: _x3 40x80
      - series: 'backstop_offsets_skipped_total{consumer="healthy",instance="a"}'
        values: 0x83
    alert_rule_test:
      - {alertname: BackstopOffsetsSkipped, eval_time: 1m}
      - alertname: BackstopOffsetsSkipped
        eval_time: 5m
        exp_alerts:
          - exp_labels: {consumer: ledger, severity: page}
            exp_annotations:
              summary: Kafka deleted records before ledger read them
              runbook_url: docs/runbook.md#offsets-skipped
      - {alertname: BackstopOffsetsSkipped, eval_time: 70m}
