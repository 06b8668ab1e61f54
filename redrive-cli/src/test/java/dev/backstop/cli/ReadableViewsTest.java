package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.postgres.PostgresStore;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;

class ReadableViewsTest {
  @Test
  void aBinaryPayloadIsReadableOnlyIfAskedForAndThenRedactedAndCapped() throws IOException {
    try (Shop shop = new Shop();
        PostgresStore store = PostgresStore.open(shop.url)) {
      Function<String, ConsumerBuilder<GenericRecord>> named =
          name -> Shipments.consumer(name, store, shop.topic);
      shop.send(null, Shipments.of("o-1", 31_000));
      List<BackstopConsumer> consumers =
          Stream.of(
                  named.apply("off"),
                  named.apply("avro").readableViews(true),
                  named
                      .apply("long")
                      .readableView(record -> "{\"a\":1,\"b\":\"" + "x".repeat(50_000)),
                  named.apply("broken").readableView(record -> record.get("missing").toString()))
              .map(builder -> builder.build().start())
              .toList();
      shop.awaitDeadLetters(4);
      consumers.forEach(BackstopConsumer::close);
      UnaryOperator<String> shown =
          name -> shop.cli.ok("show --payload " + shop.first("id", "--consumer " + name)).out();

      assertThat(shown.apply("off"))
          .contains("schema id 17", "00 00 00 00 11")
          .doesNotContain("Readable");
      assertThat(shown.apply("avro"))
          .contains("{\"order\": \"o-1\", \"phone\": \"[phone]\", \"grams\": 31000}");
      assertThat(shown.apply("long")).hasSizeBetween(16_000, 18_000);
      assertThat(shown.apply("broken")).contains("readableView threw");
      assertThat(shop.cli.ok("list --json --where grams=31000").each("consumer"))
          .containsExactly("avro");
      assertThat(shop.cli.ok("list --json --where a=1").each("consumer")).containsExactly("long");
    }
  }
}
