# The example service with everything around it, for one machine: see docs/production.md.
# The passwords are public, so every port is on loopback.
name: backstop

x-health: &health
  interval: 5s
  timeout: 10s
  retries: 24

services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: shop
      POSTGRES_PASSWORD: shop
      POSTGRES_DB: shop
    ports: ["127.0.0.1:5432:5432"]
    volumes:
      - ./examples/service/schema.sql:/docker-entrypoint-initdb.d/schema.sql:ro
    healthcheck:
      <<: *health
      # By TCP: the server that runs the init script listens on its socket only.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, shop]

  kafka:
    image: apache/kafka:4.3.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    ports: ["127.0.0.1:9092:9092"]
    healthcheck:
      <<: *health
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]

  create-topic:
    image: apache/kafka:4.3.1
    command: >-
      /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092
      --create --if-not-exists --topic payments --partitions 6
    depends_on:
      kafka: {condition: service_healthy}

  localstack:
    image: localstack/localstack:4.14.0 # later tags need an account
    environment:
      SERVICES: sqs
    ports: ["127.0.0.1:4566:4566"]
    volumes:
      - ./ops/localstack:/etc/localstack/init/ready.d:ro
    healthcheck:
      <<: *health
      test: [CMD, awslocal, sqs, get-queue-url, --queue-name, payments]

  service:
    build:
      context: .
      dockerfile: ops/compose/Dockerfile
    environment:
      BACKSTOP_DB_URL: postgres://shop:shop@postgres:5432/shop
      KAFKA_BOOTSTRAP_SERVERS: kafka:19092
      QUEUE_URL: http://localstack:4566/000000000000/payments
      AWS_ACCESS_KEY_ID: test
      AWS_SECRET_ACCESS_KEY: test
      AWS_EC2_METADATA_DISABLED: "true"
    ports: ["127.0.0.1:9464:9464"]
    restart: on-failure
    stop_grace_period: 45s # longer than drain-timeout
    depends_on:
      postgres: {condition: service_healthy}
      create-topic: {condition: service_completed_successfully}
      localstack: {condition: service_healthy}
    healthcheck:
      <<: *health
      # Bash alone, so that the image needs no HTTP client.
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/9464 && printf 'GET /health/ready HTTP/1.0\r\n\r\n' >&3 && head -1 <&3 | grep -q ' 200 '

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./ops/prometheus:/etc/prometheus:ro
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/backstop.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./ops/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./ops/grafana/dashboards:/etc/grafana/dashboards:ro
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]
