# For docker-compose.yml: builds the service and the example's handler from this repository.
# For a handler of your own, start from examples/service/Dockerfile.
FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q -Dquick -Dmaven.test.skip=true -Parchives -pl consumer-service,examples/service -am package
RUN mkdir /opt/consumer-service && \
    tar -xzf consumer-service/target/consumer-service-*-bin.tar.gz --strip-components=1 -C /opt/consumer-service

FROM eclipse-temurin:25-jre
COPY --from=build /opt/consumer-service /opt/consumer-service
WORKDIR /app
COPY --from=build /src/examples/service/target/service-example.jar target/
COPY --from=build /src/examples/service/consumer.yaml ./
ENV HTTP_HOST=0.0.0.0 JAVA_OPTS="-XX:MaxRAMPercentage=75 -XX:+ExitOnOutOfMemoryError"
USER 65534
EXPOSE 9464
ENTRYPOINT ["/opt/consumer-service/bin/consumer-service"]
CMD ["consumer.yaml"]
