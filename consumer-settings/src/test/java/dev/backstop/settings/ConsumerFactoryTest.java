package dev.backstop.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsumerFactoryTest {
  static final class Text implements MessageHandler<String> {
    @Override
    public void handle(Message<String> message, HandlerContext ctx) {}
  }

  /** Runs in a class loader that lacks one adapter. */
  public static final class Probe implements Function<String, String> {
    @Override
    public String apply(String broker) {
      try (ConsumerFactory factory = new ConsumerFactory()) {
        factory.builder("ledger", settings(broker), new Text());
        return "built";
      } catch (SettingsException e) {
        return e.getMessage();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"kafka, sqs, sqs-adapter|awssdk", "sqs, kafka, kafka-adapter|kafka-clients"})
  void oneBrokerWorksWithoutTheOthersJars(String present, String absent, String jars)
      throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (!Pattern.compile(jars).matcher(entry).find()) {
        urls.add(Path.of(entry).toUri().toURL());
      }
    }
    try (var loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      @SuppressWarnings("unchecked")
      var probe =
          (Function<String, String>)
              loader.loadClass(Probe.class.getName()).getConstructor().newInstance();

      assertThat(probe.apply(present)).isEqualTo("built");
      assertThat(probe.apply(absent))
          .endsWith(
              "consumers.ledger.%s: add the dependency dev.backstop:%<s-adapter".formatted(absent));
    }
  }

  @Test
  void lambdaNeedsItsDeclaredType() {
    MessageHandler<String> lambda = (message, ctx) -> {};
    try (ConsumerFactory factory = new ConsumerFactory()) {
      assertThatThrownBy(() -> factory.builder("ledger", settings("kafka"), lambda))
          .hasMessageContaining("consumers.ledger.handler: cannot tell how to decode");
      assertThat(
              factory.builder(
                  "ledger", settings("kafka"), lambda, Text.class.getGenericInterfaces()[0]))
          .isNotNull();
    }
  }

  private static ConsumerSettings settings(String broker) {
    boolean kafka = broker.equals("kafka");
    return new ConsumerSettings(
        null,
        kafka
            ? new KafkaSettings(
                "127.0.0.1:1", List.of("in"), null, KafkaSettings.StartFrom.LATEST, null)
            : null,
        kafka
            ? null
            : new SqsSettings("http://127.0.0.1:1/0/in", "us-east-1", null, null, null, true),
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        kafka
            ? new DestinationSettings("dead", null, null, null, null)
            : new DestinationSettings(null, null, null, "http://127.0.0.1:1/0/dead", null),
        null);
  }
}
