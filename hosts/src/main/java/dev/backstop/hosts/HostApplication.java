package dev.backstop.hosts;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A built application, and the jars that Maven chose for it. */
record HostApplication(Path directory, List<Path> jars) {
  private static final List<String> LIBRARIES =
      List.of(
          "spring-boot",
          "kafka-clients",
          "sqs",
          "slf4j-api",
          "micrometer-core",
          "jackson-databind",
          "HikariCP",
          "postgresql");
  private static final Pattern LINKAGE_ERROR =
      Pattern.compile(
          "(NoSuchMethod|NoSuchField|NoClassDefFound|AbstractMethod|IncompatibleClassChange)Error: .*");

  static HostApplication in(Path directory) throws IOException {
    try (Stream<Path> jars = Files.list(directory.resolve("target/dependency"))) {
      return new HostApplication(directory, jars.sorted().toList());
    }
  }

  String name() {
    return String.valueOf(directory.getFileName());
  }

  Path log() {
    return directory.resolve("application.log");
  }

  boolean has(String artifact) {
    return jarOf(artifact).findAny().isPresent();
  }

  /** The libraries that applications often pin, with their versions. */
  String libraries() {
    return LIBRARIES.stream()
        .flatMap(this::jarOf)
        .map(jar -> jar.replaceFirst("\\.jar$", ""))
        .collect(Collectors.joining(", "));
  }

  /** What Backstop's classes use and these jars lack, whether or not a run would get there. */
  List<String> brokenLinks() throws IOException {
    // Backstop looks for each of these before it uses it. Only a TinkCipher loads Tink.
    Stream<String> optional =
        Stream.of(
            "com.google.crypto.tink.",
            "jakarta.persistence.",
            "org.hibernate.",
            "org.springframework.orm.",
            "org.springframework.boot.health.",
            "org.springframework.boot.actuate.health.",
            "tools.jackson.");
    Stream<String> otherBroker =
        has("kafka-adapter")
            ? Stream.of("dev.backstop.sqs.", "software.amazon.")
            : Stream.of("dev.backstop.kafka.", "org.apache.kafka.");
    return Linkage.broken(jars, "dev.backstop.", Stream.concat(optional, otherBroker).toList());
  }

  /** A thread may die of one while the others carry the scenario to its end. */
  List<String> loggedLinkageErrors() throws IOException {
    return LINKAGE_ERROR
        .matcher(Files.exists(log()) ? Files.readString(log()) : "")
        .results()
        .map(error -> "It logged " + error.group())
        .distinct()
        .toList();
  }

  Process start(Map<String, String> environment) throws IOException {
    ProcessBuilder java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                "target/classes" + File.pathSeparator + "target/dependency/*",
                "com.example.bookings." + (has("spring-boot") ? "SpringBookings" : "PlainBookings"))
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log().toFile());
    // The developer's own AWS or Spring settings must not reach it.
    java.environment().clear();
    java.environment().putAll(environment);
    return java.start();
  }

  private Stream<String> jarOf(String artifact) {
    return jars.stream()
        .map(jar -> String.valueOf(jar.getFileName()))
        .filter(jar -> jar.matches(Pattern.quote(artifact) + "-\\d.*"));
  }
}
