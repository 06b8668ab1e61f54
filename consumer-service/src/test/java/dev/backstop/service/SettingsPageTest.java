package dev.backstop.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import dev.backstop.spi.SettingType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the tables of docs/settings.md to the definitions. With {@code -Ddocs.update}, it writes
 * them again first.
 */
class SettingsPageTest {
  private static final Path PAGE = Path.of(System.getProperty("backstop.root"), "docs/settings.md");
  private static final String HEAD = "| Key | Default | Meaning |\n|---|---|---|\n";

  /** A comment names the key of the section that the table after it describes. */
  private static final Pattern TABLE =
      Pattern.compile("(<!-- settings: ([\\w-]+) -->\n)(?:\\|.*\n)*");

  private static final List<Setting<?>> SECTIONS =
      withSections(Setting.nested("top", ServiceSection.SECTION, "")).toList();

  @Test
  void eachTableSaysWhatTheDefinitionsSay() throws IOException {
    String page = Files.readString(PAGE).replace("\r\n", "\n");
    String expected =
        TABLE
            .matcher(page)
            .replaceAll(old -> "$1" + Matcher.quoteReplacement(table(section(old.group(2)))));
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(PAGE, expected);
    }
    assertThat(Files.readAllLines(PAGE))
        .as("docs/settings.md; run this test with -Ddocs.update to write its tables")
        .containsExactlyElementsOf(expected.lines().toList());
  }

  @Test
  void eachSectionHasOneTable() throws IOException {
    String page = Files.readString(PAGE).replace("\r\n", "\n");
    assertThat(TABLE.matcher(page).results().map(table -> section(table.group(2))))
        .containsExactlyInAnyOrderElementsOf(
            SECTIONS.stream().flatMap(setting -> inside(setting.type())).distinct().toList());
  }

  private static String table(SettingSection section) {
    return section.byKey().values().stream()
        .map(
            setting ->
                "| `%s` | %s | %s |\n"
                    .formatted(setting.key(), setting.describeDefault(), setting.meaning())
                    .replace("|  |", "| |"))
        .collect(Collectors.joining("", HEAD, ""));
  }

  private static SettingSection section(String key) {
    return SECTIONS.stream()
        .filter(setting -> setting.key().equals(key))
        .flatMap(setting -> inside(setting.type()))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no section has the key " + key));
  }

  /** This setting and all below it, as far as they have a section. */
  private static Stream<Setting<?>> withSections(Setting<?> setting) {
    return inside(setting.type())
        .flatMap(
            section ->
                Stream.concat(
                    Stream.of(setting),
                    section.byKey().values().stream().flatMap(SettingsPageTest::withSections)));
  }

  private static Stream<SettingSection> inside(SettingType type) {
    if (type instanceof SettingType.ByName byName) {
      return inside(byName.each());
    }
    return type instanceof SettingType.Nested nested ? Stream.of(nested.section()) : Stream.empty();
  }
}
