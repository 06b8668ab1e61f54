package dev.backstop.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changes to messages that an instance or a redrive has taken already. */
class MessagesUnderWayTest {
  private static final String SURE = " --yes --reason test";
  private static final MessageHandler<String> OUTAGE =
      (message, ctx) -> {
        throw new TransientException("the bank is down");
      };

  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;
  private final CountDownLatch finish = new CountDownLatch(1);
  private volatile MessageHandler<String> fault = OUTAGE;

  @BeforeEach
  void start() {
    shop.start(
        "ledger",
        builder ->
            builder
                .retry(RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1)))
                .handler(
                    (message, ctx) -> {
                      fault.handle(message, ctx);
                      ctx.writeOnCommit("insert into ledger values (?)", message.payload());
                    }));
  }

  @AfterEach
  void close() {
    finish.countDown();
    shop.close();
  }

  @Test
  void anErasureThatAnInstanceOutranHasWarnedOfItAndFails() throws Exception {
    Cli.Output erasure = eraseBesideARunningMessage(() -> {});

    assertThat(shop.ledger()).containsExactly("1", "2", "3");
    erasure.fails(ExitCode.REFUSED, "3 of the 4", "not erased");
    assertThat(erasure.out().replaceAll("\\s+", " ")).contains("may run first", "pause");
  }

  @Test
  void afterAPauseOnlyTheRunningMessageEscapesAnErasure() throws Exception {
    Cli.Output erasure =
        eraseBesideARunningMessage(
            () -> {
              cli.ok("pause --consumer ledger" + SURE);
              Shop.until(
                  () ->
                      !shop.column("select 1 from backstop.instance where paused_because <> ''")
                          .isEmpty());
            });

    assertThat(shop.ledger()).containsExactly("1");
    erasure.fails(ExitCode.REFUSED, "1 of the 4", "not erased");
  }

  @Test
  void aFixIsWithdrawnFromMessagesThatAreParkedInARedrive() {
    String cause = parkTwoInARedrive();

    assertThat(cli.ok("withdraw-fix --json --where shop=7 --cause " + cause + SURE).each("changed"))
        .containsExactly("2");
    fault = (message, ctx) -> {};
    cli.ok("retry --key kim" + SURE);

    shop.awaitDeadLetters(2);
    assertThat(cli.ok("list --json").each("verdict")).containsOnly("needs-fix");
    assertThat(shop.ledger()).isEmpty();
  }

  @Test
  void aRedrivenMessageThatIsGivenUpShowsNothingOfItsEarlierFailure() {
    parkTwoInARedrive();
    Instant before = Instant.now();

    cli.ok("give-up --key kim" + SURE);

    List<String> ids = cli.ok("list --json --since " + before).each("id");
    assertThat(ids).hasSize(2);
    JsonNode tried = cli.ok("show --json " + ids.get(0)).json();
    assertThat(tried.get("reason").asText()).contains("the bank is down");
    assertThat(tried.get("stackTrace").asText()).doesNotContain("no currency");
    assertThat(cli.ok("show --json " + ids.get(1)).json().get("stackTrace").asText())
        .as("the redrive never tried this one")
        .contains("no currency");
  }

  /** Erases three messages under one lease, of which the first is running, and one that waits. */
  private Cli.Output eraseBesideARunningMessage(Runnable first) throws Exception {
    shop.sendKeyed("kim", "1").sendKeyed("kim", "2").sendKeyed("kim", "3").sendKeyed("lee", "4");
    awaitParked("retry", "retry", "earlier-message", "earlier-message");
    CountDownLatch running = new CountDownLatch(1);
    fault =
        (message, ctx) -> {
          running.countDown();
          finish.await();
        };
    cli.ok("retry --key kim" + SURE);
    assertThat(running.await(1, MINUTES)).isTrue();
    first.run();
    CompletableFuture<Cli.Output> erasure =
        CompletableFuture.supplyAsync(() -> cli.run("erase --parked --consumer ledger" + SURE));
    Shop.until(() -> cli.ok("list --parked --json --key lee").lines().isEmpty());
    finish.countDown();
    return erasure.get();
  }

  /** The first backs off and the second waits behind it. Returns the cause that was fixed. */
  private String parkTwoInARedrive() {
    fault =
        (message, ctx) -> {
          throw new PermanentException("no currency");
        };
    shop.sendKeyed("kim", "{\"shop\":7}").sendKeyed("kim", "{\"shop\":7}").awaitDeadLetters(2);
    String cause = shop.first("cause", "");
    fault = OUTAGE;
    cli.ok("mark-fixed --key kim" + SURE);
    cli.ok("redrive --key kim" + SURE);
    awaitParked("retry", "earlier-message");
    return cause;
  }

  private void awaitParked(String... waitsFor) {
    List<String> expected = List.of(waitsFor).stream().sorted().toList();
    Shop.until(
        () ->
            cli.ok("list --parked --json").each("waitsFor").stream()
                .sorted()
                .toList()
                .equals(expected));
  }
}
