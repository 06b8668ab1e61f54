package dev.backstop.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.backstop.Ordering;
import dev.backstop.Outbox;
import dev.backstop.RetryPolicy;
import dev.backstop.postgres.PayloadCipher;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.settings.spi.ConsumerSection;
import dev.backstop.testkit.BackstopExtension;
import dev.backstop.testkit.RecordingDestination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.info.BuildProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;

class StartupTest {
  private static final String DATABASE = BackstopExtension.createDatabase();

  private final ApplicationContextRunner app = App.on(DATABASE);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          backstop.consumers.ledger.concurency=4       | backstop.consumers.ledger.concurency
          backstop.consumers.ledger.concurrency=0      | consumers.ledger.concurrency: concurrency (0)
          backstop.consumers.ledger.lease=soon         | backstop.consumers.ledger.lease: expected a whole number
          backstop.consumers.ledger.handler=missing    | there are [handler]
          backstop.consumers.other.sqs.wait-time=1s    | add the dependency dev.backstop:sqs-adapter
          backstop.store.pool-size=11                  | exceeds the DataSource's 10 connections
          spring.datasource.hikari.maximum-pool-size=2 | maximum-pool-size to at least 3
          """)
  void badSettingIsRefused(String setting, String reason) {
    assertRefused(app.withPropertyValues(setting), reason);
  }

  @Test
  void transactionManagerOfAnotherDataSourceIsRefused() {
    assertRefused(
        app.withBean(
            PlatformTransactionManager.class,
            () -> new DataSourceTransactionManager(new DriverManagerDataSource(DATABASE))),
        "does not manage the store's DataSource");
  }

  @Test
  void cipherComesFromABeanOrFromAKeyset() {
    PayloadCipher sealed =
        new PayloadCipher() {
          @Override
          public byte[] encrypt(byte[] plaintext, byte[] associatedData) {
            throw new IllegalStateException("the vault is sealed");
          }

          @Override
          public byte[] decrypt(byte[] ciphertext, byte[] associatedData) {
            return encrypt(ciphertext, associatedData);
          }
        };
    app.withBean(PayloadCipher.class, () -> sealed)
        .run(
            context ->
                assertThatThrownBy(
                        () ->
                            Outbox.builder("sealed")
                                .store(context.getBean(PostgresStore.class))
                                .publishesTo(new RecordingDestination("out"))
                                .build()
                                .start())
                    .hasMessageContaining("the vault is sealed"));
    assertRefused(
        app.withPropertyValues("backstop.store.keyset-file=keyset.json"),
        "add the dependency com.google.crypto.tink:tink");
    assertRefused(app.withPropertyValues("backstop.store.kms-key-uri=fake-kms://a"), "keyset-file");
  }

  @Test
  void poolOfUnknownSizeIsRefused() {
    assertRefused(
        app.withBean(DataSource.class, () -> new DriverManagerDataSource(DATABASE)),
        "Set backstop.store.pool-size");
  }

  @Test
  void storeWithItsOwnPoolIsOnlyForConsumersThatDoNotJoin() {
    ApplicationContextRunner apart = app.withPropertyValues("backstop.store.url=" + DATABASE);

    assertRefused(apart, "cannot join");
    apart
        .withPropertyValues("backstop.consumers.ledger.join-transaction=false")
        .run(
            context ->
                assertThat(context.getBean(BackstopConsumers.class).health())
                    .containsOnlyKeys("ledger"));
  }

  @Test
  void propertiesReachTheConsumerInEverySpelling() {
    app.withPropertyValues(
            "backstop.auto-startup=false",
            "backstop.consumers.ledger.give-up-after=1h30m",
            "backstop.consumers.ledger.retention=2w",
            "backstop.consumers.ledger.handlerTimeout=2500",
            "backstop.consumers.ledger.drain-timeout=PT1M",
            "backstop.consumers.ledger.lease=",
            "backstop.consumers.ledger.ordering=key-blocking",
            "backstop.consumers.ledger.retry.max-delay=45S")
        .withInitializer(
            context ->
                context
                    .getEnvironment()
                    .getPropertySources()
                    .addFirst(
                        new SystemEnvironmentPropertySource(
                            "test-systemEnvironment",
                            Map.of("BACKSTOP_CONSUMERS_LEDGER_MAXINFLIGHT", "700"))))
        .run(
            context ->
                assertThat(
                        context
                            .getBean(BackstopConsumers.class)
                            .builder("ledger")
                            .build()
                            .settings())
                    .containsEntry("giveUpAfter", Duration.ofMinutes(90))
                    .containsEntry("retention", Duration.ofDays(14))
                    .containsEntry("handlerTimeout", Duration.ofMillis(2_500))
                    .containsEntry("drainTimeout", Duration.ofMinutes(1))
                    .containsEntry("lease", Duration.ofSeconds(30))
                    .containsEntry("ordering", Ordering.KEY_BLOCKING)
                    .containsEntry("maxInFlight", 700)
                    .hasEntrySatisfying(
                        "retry",
                        retry -> assertThat(((RetryPolicy) retry).maxDelay()).hasSeconds(45)));
  }

  @Test
  void theVersionIsTheBuildsUnlessOneIsGiven() {
    ApplicationContextRunner packaged =
        app.withPropertyValues("backstop.auto-startup=false", "spring.application.version=4.1");
    Properties build = new Properties();
    build.putAll(Map.of("version", "4.2-SNAPSHOT", "time", "2026-03-01T10:00:00Z"));
    ApplicationContextRunner built =
        packaged.withBean(BuildProperties.class, () -> new BuildProperties(build));

    assertVersion(packaged, "4.1");
    assertVersion(built, "4.2-SNAPSHOT 2026-03-01T10:00:00Z");
    assertVersion(built.withPropertyValues("backstop.consumers.ledger.version=a1b2"), "a1b2");
  }

  private static void assertVersion(ApplicationContextRunner app, String version) {
    app.run(
        context ->
            assertThat(
                    context.getBean(BackstopConsumers.class).builder("ledger").build().settings())
                .containsEntry("version", version));
  }

  @Test
  void everyConsumerSettingIsAProperty() {
    assertThat(BackstopConsumersProperties.class.getRecordComponents())
        .extracting(part -> DataObjectPropertyName.toDashedForm(part.getName()))
        .containsExactlyElementsOf(ConsumerSection.SECTION.byKey().keySet());
  }

  @Test
  void canBeTurnedOff() {
    app.withPropertyValues("backstop.enabled=false")
        .run(context -> assertThat(context).doesNotHaveBean(PostgresStore.class));
  }

  @Test
  void kafkaBringsInNoAwsJar() {
    assertThat(System.getProperty("java.class.path"))
        .contains("kafka-clients")
        .doesNotContain("awssdk");
  }

  @Test
  void ideMetadataListsEveryProperty() throws IOException {
    JsonNode metadata =
        new ObjectMapper()
            .readTree(
                Files.readString(
                    Path.of("target/classes/META-INF/spring-configuration-metadata.json")));

    assertThat(metadata.get("properties"))
        .extracting(
            property ->
                property.get("name").asText()
                    + " "
                    + property.get("type").asText().replace(",", ", "))
        .containsExactlyInAnyOrderElementsOf(
            properties("backstop", BackstopProperties.class).toList());
  }

  private static Stream<String> properties(String prefix, Class<?> type) {
    return Stream.of(type.getRecordComponents())
        .flatMap(
            part -> {
              String name = prefix + "." + DataObjectPropertyName.toDashedForm(part.getName());
              return part.getType().isRecord()
                  ? properties(name, part.getType())
                  : Stream.of(
                      name
                          + " "
                          + part.getGenericType()
                              .getTypeName()
                              .replace("boolean", "java.lang.Boolean"));
            });
  }

  private static void assertRefused(ApplicationContextRunner app, String reason) {
    app.run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining(reason));
  }
}
