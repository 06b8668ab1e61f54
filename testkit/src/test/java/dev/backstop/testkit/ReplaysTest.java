package dev.backstop.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Showing in a test that a handler may be rehearsed and reprocessed. */
class ReplaysTest {
  @RegisterExtension final BackstopExtension backstop = new BackstopExtension();

  private volatile int percent;

  @Test
  void aRehearsalWritesNothingAndAReprocessCorrectsTheTax() {
    backstop.execute(
        "create table tax (invoice text primary key, percent int check (percent > 0))");
    TestConsumer taxes = backstop.start(taxConsumer());
    taxes.deliver("i-1");
    percent = 2;
    taxes.deliver("i-2");

    percent = 20;
    assertThat(taxes.rehearse().passed()).isEqualTo(1);
    assertThat(taxes.reprocess().processed()).isEqualTo(1);

    assertThat(backstop.query(String.class, "select invoice || ' ' || percent from tax"))
        .containsExactly("i-2 20");
  }

  private ConsumerBuilder<String> taxConsumer() {
    return BackstopConsumer.builder("taxes", Decoder.text())
        .rehearsable()
        .reprocessable()
        .handler(
            (message, ctx) ->
                ctx.writeOnCommit(
                    "insert into tax values (?, ?) on conflict (invoice) do update set percent = excluded.percent",
                    message.payload(),
                    percent));
  }
}
