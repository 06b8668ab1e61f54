# Alerts for Backstop. Each links to its section of the runbook: replace docs/runbook.md with the
# address of your copy. rules.test.yml tests every rule.
#
# Every instance reports its consumer's whole depth, so depths are taken with max, never summed.
groups:
  - name: backstop
    rules:
      - record: consumer:backstop_dead_letters:sum
        expr: sum by (consumer) (max by (consumer, verdict) (backstop_dead_letters))

      - alert: BackstopDeadLettersHigh
        expr: consumer:backstop_dead_letters:sum > 100
        for: 15m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} has {{ $value }} dead letters"
          runbook_url: docs/runbook.md#dead-letters-high

      - alert: BackstopDeadLettersGrowing
        expr: consumer:backstop_dead_letters:sum > consumer:backstop_dead_letters:sum offset 5m
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.consumer }} keeps making dead letters"
          runbook_url: docs/runbook.md#dead-letters-growing

      - alert: BackstopDeadLetterUnreviewed
        expr: max by (consumer) (backstop_dead_letters_age_seconds) > 24 * 3600
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.consumer }} has a dead letter that is over a day old"
          runbook_url: docs/runbook.md#dead-letter-unreviewed

      - alert: BackstopBacklogOld
        expr: max by (consumer) (backstop_backlog_age_seconds) > 300
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} is over 5 minutes behind"
          runbook_url: docs/runbook.md#backlog-old

      - alert: BackstopParkedOld
        expr: max by (consumer) (backstop_parked_age_seconds) > 3600
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.consumer }} has a message that has been parked for over an hour"
          runbook_url: docs/runbook.md#parked-old

      - alert: BackstopConsumerStalled
        expr: |
          max by (consumer) (backstop_backlog) > 0
          and sum by (consumer) (rate(backstop_messages_total[5m])) == 0
          unless max by (consumer) (backstop_paused) == 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} has a backlog and finishes nothing"
          runbook_url: docs/runbook.md#consumer-stalled

      - alert: BackstopConsumerAbsent
        expr: |
          group by (consumer) (last_over_time(backstop_store_up[1d]))
          unless group by (consumer) (backstop_store_up)
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "No instance of {{ $labels.consumer }} is running"
          runbook_url: docs/runbook.md#consumer-absent

      - alert: BackstopNoConsumers
        # A service that only publishes has no consumer to miss.
        expr: absent(backstop_store_up) unless on () backstop_outbox_pending
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Prometheus sees no Backstop consumer"
          runbook_url: docs/runbook.md#consumer-absent

      - alert: BackstopConsumerPaused
        expr: |
          max by (consumer) (backstop_paused) == 1
          and min by (consumer) (backstop_store_up) == 1
        for: 15m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} takes no new messages"
          runbook_url: docs/runbook.md#consumer-paused

      - alert: BackstopStoreDown
        expr: min by (consumer) (backstop_store_up) == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} cannot use PostgreSQL"
          runbook_url: docs/runbook.md#store-down

      - alert: BackstopStoreFlapping
        expr: max by (consumer) (increase(backstop_store_outages_total[10m])) > 5
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} keeps losing PostgreSQL"
          runbook_url: docs/runbook.md#store-flapping

      - alert: BackstopVacuumBlocked
        expr: max by (consumer) (backstop_slowed{reason="vacuum-blocked"}) == 1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "An open transaction slows {{ $labels.consumer }} down"
          runbook_url: docs/runbook.md#vacuum-blocked

      - alert: BackstopCannotDecrypt
        expr: max by (consumer) (backstop_slowed{reason="cannot-decrypt"}) == 1
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} cannot decrypt a stored message"
          runbook_url: docs/runbook.md#cannot-decrypt

      - alert: BackstopNotEncrypting
        expr: max by (consumer) (backstop_slowed{reason="not-encrypting"}) == 1
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.consumer }} has a cipher, but stores in clear"
          runbook_url: docs/runbook.md#not-encrypting

      - alert: BackstopBreakerOpen
        expr: max by (consumer) (backstop_breaker_open) == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The breaker of {{ $labels.consumer }} is open"
          runbook_url: docs/runbook.md#breaker-open

      - alert: BackstopDependencyBreakerOpen
        expr: max by (consumer, dependency) (backstop_dependency_breaker_open) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} has stopped calling {{ $labels.dependency }}"
          runbook_url: docs/runbook.md#dependency-breaker-open

      - alert: BackstopRetryRateHigh
        expr: |
          sum by (consumer) (rate(backstop_messages_total{outcome="retry"}[5m]))
          / sum by (consumer) (rate(backstop_messages_total[5m])) > 0.1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.consumer }} retries over 10% of its messages"
          runbook_url: docs/runbook.md#retry-rate-high

      - alert: BackstopFallbackRateHigh
        expr: |
          sum by (consumer, dependency) (rate(backstop_dependency_fallbacks_total[5m]))
          / sum by (consumer, dependency) (rate(backstop_dependency_calls_total[5m])) > 0.1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.consumer }} goes on without {{ $labels.dependency }} in over 10% of calls"
          runbook_url: docs/runbook.md#fallback-rate-high

      - alert: BackstopHandlerSlow
        expr: |
          histogram_quantile(0.99,
            sum by (consumer, le) (rate(backstop_handler_duration_seconds_bucket[5m]))) > 5
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "The p99 of the handler of {{ $labels.consumer }} is over 5 seconds"
          runbook_url: docs/runbook.md#handler-slow

      - alert: BackstopPoolBusy
        expr: max by (consumer) (avg_over_time(backstop_pool_active[5m]) / backstop_pool_max) > 0.8
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.consumer }} uses over 80% of its connection pool"
          runbook_url: docs/runbook.md#pool-busy

      - alert: BackstopOutboxLagging
        expr: max by (consumer, destination) (backstop_outbox_lag_seconds) > 300
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} is over 5 minutes late in sending to {{ $labels.destination }}"
          runbook_url: docs/runbook.md#outbox-lagging

      - alert: BackstopOutboxSetAside
        expr: max by (consumer, destination) (backstop_outbox_set_aside) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.destination }} refuses messages from {{ $labels.consumer }}"
          runbook_url: docs/runbook.md#outbox-set-aside

      - alert: BackstopOffsetsSkipped
        expr: |
          max by (consumer) (
            increase(backstop_offsets_skipped_total[1h]) > 0
            # Skipped at start, before the first scrape.
            or (backstop_offsets_skipped_total > 0 unless backstop_offsets_skipped_total offset 1h))
        labels: {severity: page}
        annotations:
          summary: "Kafka deleted records before {{ $labels.consumer }} read them"
          runbook_url: docs/runbook.md#offsets-skipped
