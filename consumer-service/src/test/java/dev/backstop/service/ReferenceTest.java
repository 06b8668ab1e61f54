package dev.backstop.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the settings, the rules and the docs in step. */
class ReferenceTest {
  @Test
  void everyKeyIsInTheSettingsReference() throws IOException {
    assertThat(keys(ServiceSettings.class).map(key -> "| `" + key + "` |").toList())
        .hasSizeGreaterThan(50)
        .allSatisfy(row -> assertThat(read("docs/settings.md")).contains(row));
  }

  @Test
  void everyAlertHasAUnitTestAndASectionInTheRunbook() throws IOException {
    String[] rules = read("ops/prometheus/rules.yml").split("- alert: ");
    Map<String, String> sections = new HashMap<>();
    for (String section : read("docs/runbook.md").split("\n## ")) {
      sections.put(
          section.lines().findFirst().orElseThrow().toLowerCase(Locale.ROOT).replace(' ', '-'),
          section);
    }
    assertThat(rules).hasSizeGreaterThan(10);
    for (String rule : List.of(rules).subList(1, rules.length)) {
      String name = rule.lines().findFirst().orElseThrow();
      assertThat(read("ops/prometheus/rules.test.yml")).contains("- alertname: " + name + "\n");
      assertThat(sections.get(rule.replaceAll("(?s).*runbook.md#(\\S+).*", "$1")))
          .as(name)
          .contains("`" + name + "`");
    }
  }

  private static Stream<String> keys(Type type) {
    if (type instanceof ParameterizedType generic) {
      return Stream.of(generic.getActualTypeArguments()).flatMap(ReferenceTest::keys);
    }
    return !((Class<?>) type).isRecord()
        ? Stream.empty()
        : Binder.components((Class<?>) type).entrySet().stream()
            .flatMap(
                entry ->
                    Stream.concat(
                        Stream.of(entry.getKey()), keys(entry.getValue().getGenericType())));
  }

  private static String read(String file) throws IOException {
    return Files.readString(Path.of(System.getProperty("backstop.root"), file));
  }
}
