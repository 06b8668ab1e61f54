package dev.backstop.settings.spi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.settings.SettingsException;
import dev.backstop.spi.SettingValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A missing file fails the start before anything connects, and so shows which file was meant. */
class CredentialFilesTest {
  private static final Map<String, String> SASL =
      Map.of("security.protocol", "SASL_SSL", "sasl.mechanism", "PLAIN");

  @TempDir Path directory;

  @Test
  void theStoreReadsItsFiles() throws IOException {
    SettingValues store =
        SettingValues.of(
            Map.of("url", "postgres://127.0.0.1:1/shop", "password-file", file("password")));

    assertThatThrownBy(StoreSection.toBuilder(store)::build).hasMessageContaining(file("password"));
    Files.writeString(Path.of(file("password")), "hunter2");
    assertThatThrownBy(
            StoreSection.toBuilder(store.with(StoreSection.USER_FILE, file("user")))::build)
        .hasMessageContaining("the user file " + file("user"));
  }

  @Test
  void aDestinationOnTheSourcesBrokersSignsInLikeItUnlessItSaysOtherwise() {
    SettingValues source = kafka(Map.of("user", "shop", "password-file", file("source")));
    SettingValues to = SettingValues.of(Map.of("topic", "receipts"));
    SettingValues own =
        to.with(CredentialFiles.KAFKA_USER, "mail")
            .with(CredentialFiles.PASSWORD_FILE, file("own"));
    Map<String, String> jaas = new HashMap<>(SASL);
    jaas.put("sasl.jaas.config", "NoSuchModule required;");

    assertOpeningFails(to, source, file("source"));
    assertOpeningFails(own, source, file("own"));
    assertOpeningFails(own, kafka(Map.of("properties", jaas)), file("own"));
    assertOpeningFails(
        to.with(DestinationSection.PROPERTIES, jaas),
        source,
        "NoSuchModule. Put the plug-in on the class path");
    assertOpeningFails(
        to.with(DestinationSection.BOOTSTRAP_SERVERS, "127.0.0.1:2")
            .with(DestinationSection.PROPERTIES, SASL),
        source,
        "JAAS");
  }

  @ParameterizedTest
  @CsvSource({
    "url password password-file,       password and password-file",
    "url user user-file password-file, user and user-file",
    "url user-file,                    needs password-file"
  })
  void contradictionsOfTheStoreAreRefused(String keys, String words) {
    assertThatThrownBy(() -> StoreSection.toBuilder(SettingValues.of(each(keys))))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"user", "password-file", "user user-file password-file"})
  void kafkaNeedsOneUserAndAPassword(String keys) {
    assertThatThrownBy(() -> KafkaConfigurer.source(kafka(each(keys))))
        .hasMessageContaining("exactly one of user and user-file");
  }

  @ParameterizedTest
  @CsvSource({
    "sasl.jaas.config,  hunter2,     Remove the Kafka property sasl.jaas.config",
    "security.protocol, SSL,         SASL_SSL",
    "sasl.mechanism,    OAUTHBEARER, SCRAM-SHA-512"
  })
  void propertiesUnderWhichKafkaWouldIgnoreTheFileAreRefused(
      String name, String value, String words) {
    Map<String, String> properties = new HashMap<>(SASL);
    properties.put(name, value);
    SettingValues source =
        kafka(each("user password-file")).with(KafkaSection.PROPERTIES, properties);

    assertThatThrownBy(() -> KafkaConfigurer.source(source))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(words)
        .hasMessageNotContaining("hunter2");
  }

  private static void assertOpeningFails(SettingValues to, SettingValues source, String words) {
    assertThatThrownBy(KafkaConfigurer.destination(to, source)::open).hasMessageContaining(words);
  }

  private static Map<String, Object> each(String keys) {
    return Stream.of(keys.split(" ")).collect(Collectors.toMap(key -> key, key -> "x"));
  }

  private static SettingValues kafka(Map<String, Object> more) {
    Map<String, Object> all =
        new HashMap<>(
            Map.of("bootstrap-servers", "127.0.0.1:1", "topics", List.of("a"), "properties", SASL));
    all.putAll(more);
    return SettingValues.of(all);
  }

  private String file(String name) {
    return directory.resolve(name).toString();
  }
}
