# For the service of both releases. bin/upgrade-check adds the store. The long timeouts are for a
# start on a busy machine.
classpath: ${HANDLERS}

http:
  port: 0

consumers:
  kafka-by-id:
    handler: com.example.payments.PaymentHandler$ById
    ordering: key
    kafka:
      bootstrap-servers: ${KAFKA}
      topics: [kafka-by-id]
      properties: {session.timeout.ms: 6000, heartbeat.interval.ms: 1000, default.api.timeout.ms: 90000}
    lease: 5s
    breaker-window: 0
    retry: {initial-delay: 500ms, max-delay: 2s}
    publishes-to:
      receipts:
        topic: receipts
        bootstrap-servers: ${KAFKA}
        properties: {default.api.timeout.ms: 90000}

  kafka-by-origin:
    handler: com.example.payments.PaymentHandler
    ordering: key-blocking
    kafka:
      bootstrap-servers: ${KAFKA}
      topics: [kafka-by-origin]
      properties: {session.timeout.ms: 6000, heartbeat.interval.ms: 1000, default.api.timeout.ms: 90000}
    lease: 5s
    breaker-window: 0
    retry: {initial-delay: 500ms, max-delay: 2s}
    publishes-to:
      receipts:
        topic: receipts
        bootstrap-servers: ${KAFKA}
        properties: {default.api.timeout.ms: 90000}

  sqs-by-id:
    handler: com.example.payments.PaymentHandler$ById
    ordering: key-blocking
    sqs:
      queue-url: ${QUEUE}
      region: us-east-1
      visibility-timeout: 10s
    lease: 5s
    breaker-window: 0
    retry: {initial-delay: 500ms, max-delay: 2s}
    publishes-to:
      receipts:
        topic: receipts
        bootstrap-servers: ${KAFKA}
        properties: {default.api.timeout.ms: 90000}
