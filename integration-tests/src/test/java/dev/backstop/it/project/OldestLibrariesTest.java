package dev.backstop.it.project;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/**
 * Maven gives an application slf4j-api 1.7 as soon as it declares kafka-clients first, so library
 * modules log through what 1.7 has. {@code bin/hosts} checks the other libraries, on real jars.
 */
class OldestLibrariesTest {
  private static final Map<String, String> SLF4J_1_7 =
      Map.of(
          "org.slf4j.Logger", "trace|debug|info|warn|error|is(Trace|Debug|Info|Warn|Error)Enabled",
          "org.slf4j.LoggerFactory", "getLogger",
          "org.slf4j.MDC", "put|putCloseable|get|remove|clear|getCopyOfContextMap|setContextMap",
          "org.slf4j.MDC$MDCCloseable", "close",
          "org.slf4j.event.Level", "TRACE|DEBUG|INFO|WARN|ERROR|values|ordinal");

  @Test
  void libraryModulesUseNothingThatSlf4j2Added() {
    JavaClasses libraries =
        new ClassFileImporter()
            .importPaths(
                Stream.of(
                        "consumer-core",
                        "kafka-adapter",
                        "sqs-adapter",
                        "idempotency-store",
                        "consumer-settings",
                        "spring-boot-starter",
                        "testkit")
                    .map(module -> Repository.ROOT.resolve(module + "/target/classes"))
                    .filter(Files::isDirectory)
                    .toList());

    assertThat(libraries).isNotEmpty();
    assertThat(tooNew(libraries)).isEmpty();
  }

  @Test
  void fluentLoggingIsFound() {
    assertThat(tooNew(new ClassFileImporter().importClasses(FluentLogging.class)))
        .anyMatch(call -> call.contains("Logger.atInfo()"));
  }

  private static List<String> tooNew(JavaClasses classes) {
    return classes.stream()
        .flatMap(type -> type.getAccessesFromSelf().stream())
        .filter(access -> resideInAPackage("org.slf4j..").test(access.getTargetOwner()))
        .filter(
            access ->
                !access
                    .getName()
                    .matches(SLF4J_1_7.getOrDefault(access.getTargetOwner().getName(), "")))
        .map(JavaAccess::getDescription)
        .toList();
  }

  static final class FluentLogging {
    void log() {
      LoggerFactory.getLogger(FluentLogging.class).atInfo().log("fluent");
    }
  }
}
