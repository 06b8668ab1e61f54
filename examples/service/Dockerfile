# An image of the consumer service with a handler. Copy this file into your own project, and change
# the jar's name. It compiles nothing: target/ must hold your jar and the service's archive.
FROM eclipse-temurin:25-jre AS unpack
COPY target/consumer-service-*-bin.tar.gz /tmp/archives/
RUN mkdir /opt/consumer-service && \
    tar -xzf /tmp/archives/*.tar.gz --strip-components=1 -C /opt/consumer-service

FROM eclipse-temurin:25-jre
COPY --from=unpack /opt/consumer-service /opt/consumer-service
# A JDBC driver or a Kafka sign-in plug-in goes in /opt/consumer-service/ext/.

# The same layout as the project's, so that the classpath in consumer.yaml holds in both.
WORKDIR /app
COPY target/service-example.jar target/
COPY consumer.yaml ./

# The example's consumer.yaml takes http.host from HTTP_HOST.
ENV HTTP_HOST=0.0.0.0 JAVA_OPTS="-XX:MaxRAMPercentage=75 -XX:+ExitOnOutOfMemoryError"
USER 65534
EXPOSE 9464
ENTRYPOINT ["/opt/consumer-service/bin/consumer-service"]
CMD ["consumer.yaml"]
