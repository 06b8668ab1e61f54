spring:
  datasource.url: ${DATABASE}
  profiles.active: ${BROKER}
---
spring.config.activate.on-profile: kafka
backstop.consumers.bookings:
  kafka:
    bootstrap-servers: ${KAFKA}
    topics: ["${IN}"]
  publishes-to.out.topic: ${OUT}
---
spring.config.activate.on-profile: sqs
backstop.consumers.bookings:
  sqs:
    queue-url: ${IN}
    endpoint: ${SQS}
    region: us-east-1
  publishes-to.out.queue-url: ${OUT}
