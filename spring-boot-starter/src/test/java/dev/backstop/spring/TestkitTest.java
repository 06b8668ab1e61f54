package dev.backstop.spring;

import static dev.backstop.testkit.Handled.Status.DEAD;
import static dev.backstop.testkit.Handled.Status.DONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.settings.ConfigurableHandler;
import dev.backstop.spi.Destination;
import dev.backstop.testkit.BackstopExtension;
import dev.backstop.testkit.TestConsumer;
import dev.backstop.testkit.internal.Loopback;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The testkit in a Spring Boot test, of a consumer whose broker does not exist. */
@SpringBootTest(
    classes = TestkitTest.ReceiptHandler.class,
    properties = {
      "backstop.auto-startup=false",
      "spring.datasource.hikari.auto-commit=false",
      "backstop.consumers.ledger.kafka.topics=payments",
      "backstop.consumers.ledger.publishes-to.out.topic=receipts",
      "backstop.consumers.ledger.copy-dead-letters-to.topic=alarms"
    })
class TestkitTest {
  @RegisterExtension final BackstopExtension backstop = new BackstopExtension();
  @Autowired BackstopConsumers consumers;
  @Autowired PostgresStore store;

  @DynamicPropertySource
  static void servers(DynamicPropertyRegistry properties) {
    String url = BackstopExtension.createDatabase();
    String nobody = "127.0.0.1:" + Loopback.freePort();
    properties.add("spring.datasource.url", () -> url);
    properties.add("backstop.consumers.ledger.kafka.bootstrap-servers", () -> nobody);
  }

  @BeforeEach
  void emptyLedger() {
    backstop.execute("drop table if exists ledger; create table ledger (id text)");
  }

  @Test
  void statementsBeforeAnyStartRunInTheApplicationsDatabase(@Autowired JdbcTemplate jdbc) {
    backstop.execute("insert into ledger values ('seed')");

    assertThat(jdbc.queryForList("select id from ledger", String.class)).containsExactly("seed");
  }

  @Test
  void publishedMessagesAndDeadLetterCopiesAreRecorded() {
    TestConsumer ledger = backstop.start(consumers.builder("ledger"), store);

    assertThat(ledger.deliver("p-1").status()).isEqualTo(DONE);
    assertThat(ledger.deliver("bad").status()).isEqualTo(DEAD);

    assertThat(backstop.query(String.class, "select id from ledger")).containsExactly("p-1");
    assertThat(ledger.published("receipts"))
        .extracting(OutgoingMessage::payload)
        .containsExactly("p-1".getBytes(UTF_8));
    assertThat(ledger.published("alarms"))
        .extracting(OutgoingMessage::payload)
        .containsExactly("bad".getBytes(UTF_8));
  }

  @Nested
  class InANestedTest {
    @Test
    void startWithoutAStoreTakesTheApplications() {
      backstop.start(consumers.builder("ledger")).deliver("p-2");

      assertThat(backstop.query(String.class, "select id from ledger")).containsExactly("p-2");
    }
  }

  @EnableAutoConfiguration
  static class ReceiptHandler implements ConfigurableHandler<String> {
    @Autowired JdbcTemplate jdbc;
    private Destination receipts;

    @Override
    public void useDestinations(Function<String, Destination> destinations) {
      receipts = destinations.apply("out");
    }

    @Override
    public void handle(Message<String> message, HandlerContext ctx) {
      jdbc.update("insert into ledger values (?)", message.payload());
      ctx.publish(receipts, OutgoingMessage.of(message.payload()));
      if (message.payload().equals("bad")) {
        throw new PermanentException("bad");
      }
    }
  }
}
