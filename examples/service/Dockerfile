# The consumer service with the example's handler. Build it from the repository's root.
FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q -Dquick -Dmaven.test.skip=true -pl consumer-service,examples/service -am \
      package dependency:copy-dependencies -DincludeScope=runtime

FROM eclipse-temurin:25-jre
WORKDIR /app
COPY --from=build /src/consumer-service/target/dependency/ /src/consumer-service/target/consumer-service-*.jar lib/
COPY --from=build /src/examples/service/target/service-example.jar /src/examples/service/consumer.yaml ./
ENV HANDLERS=service-example.jar HTTP_HOST=0.0.0.0
USER 65534
EXPOSE 9464
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=75", "-XX:+ExitOnOutOfMemoryError", \
            "--enable-native-access=ALL-UNNAMED", "-cp", "lib/*", "dev.backstop.service.Main"]
CMD ["consumer.yaml"]
