# The defaults fit docker-compose.yml as seen from the host.
classpath: ${HANDLERS:-target/service-example.jar}

http:
  host: ${HTTP_HOST:-127.0.0.1}
  port: ${HTTP_PORT:-9464}

store:
  url: ${BACKSTOP_DB_URL:-postgres://shop:shop@127.0.0.1:5432/shop}

consumers:
  card-payments:
    handler: dev.backstop.examples.service.LedgerHandler
    kafka:
      bootstrap-servers: ${KAFKA_BOOTSTRAP_SERVERS:-127.0.0.1:9092}
      topics: [payments]
      properties:
        default.api.timeout.ms: 60000 # patience at start, on a busy machine
    retry:
      max-attempts: 5

  bank-payments:
    handler: dev.backstop.examples.service.LedgerHandler
    sqs:
      queue-url: ${QUEUE_URL:-http://127.0.0.1:4566/000000000000/payments}
      region: us-east-1
