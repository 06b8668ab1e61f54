package dev.backstop.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Keeps the alerts, their tests and the runbook in step. */
class ReferenceTest {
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

  private static String read(String file) throws IOException {
    return Files.readString(Path.of(System.getProperty("backstop.root"), file));
  }
}
