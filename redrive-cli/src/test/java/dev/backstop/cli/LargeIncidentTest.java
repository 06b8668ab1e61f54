package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A redrive of one cause among 200,000 dead letters, then timings at two sizes, each command as a
 * process with a 128 MB heap. Writes both to target/large-incident.txt.
 */
@Tag("slow")
class LargeIncidentTest {
  private static final int DEAD_LETTERS = 200_000;
  private static final int OVERTAKEN = 1_500;
  private static final int BOOKED_AT_ONCE = 40_000 + OVERTAKEN;
  private static final int SAFE_AFTER_FIX = 120_000 - OVERTAKEN;

  private final Shop shop = new Shop();
  private final StringBuilder report = new StringBuilder();

  record Payment(String id, long cents, String currency, String bank) {}

  static final class Ledger implements MessageHandler<Payment> {
    volatile boolean fixed;

    @Override
    public void handle(Message<Payment> message, HandlerContext ctx) {
      Payment payment = message.payload();
      if (payment.currency().equals("JPY") && !fixed) {
        throw new IllegalStateException("no rounding rule for JPY");
      }
      if (payment.bank().equals("north")) {
        throw new TransientException("the bank answered 503");
      }
      ctx.writeOnCommit("insert into ledger values (?)", payment.id());
    }
  }

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void fourCommandsReplayOneCauseAndAMillionFitASmallHeap() throws Exception {
    Ledger ledger = new Ledger();
    try (PostgresStore store = PostgresStore.open(shop.url);
        BackstopConsumer consumer =
            BackstopConsumer.builder("ledger", Decoder.json(Payment.class))
                .source(
                    KafkaSource.builder()
                        .bootstrapServers(Servers.kafka().bootstrapServers())
                        .topics(shop.topic)
                        .build())
                .store(store)
                .retry(
                    RetryPolicy.exponential(Duration.ofSeconds(1), Duration.ofSeconds(1))
                        .maxAttempts(1))
                .maxDeadLetters(2 * DEAD_LETTERS)
                .handler(ledger)
                .build()) {
      consumer.start();
      sendTheIncident();
      shop.execute(
          "create table seed as select * from backstop.message where id in (select id from backstop.message order by id limit 100000)");
      ledger.fixed = true;
      walkThrough();
    }
    shop.execute("truncate backstop.message");
    multiplyAndTime(1, 1);
    multiplyAndTime(2, 10);
  }

  private void sendTheIncident() {
    for (int i = 0; i < DEAD_LETTERS; i++) {
      int slot = i % 20;
      shop.sendKeyed(
          "account-" + i,
          slot < 12
              ? payment("yen-" + i, "JPY", "south")
              : slot < 19 ? payment("euro-" + i, "EUR", "north") : "id=" + i + ";cents=1250");
      // Healthy traffic goes on through the incident.
      if (slot >= 12 && slot % 2 == 0) {
        shop.sendKeyed("healthy-" + i, payment("healthy-" + i, "EUR", "south"));
      }
    }
    for (int i = 0; i < OVERTAKEN; i++) {
      shop.sendKeyed("account-" + 20 * i, payment("later-" + i, "EUR", "south"));
    }
    Awaitility.await()
        .atMost(Duration.ofMinutes(20))
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () ->
                count("ledger") == BOOKED_AT_ONCE
                    && count("backstop.message where state = 'dead'") == DEAD_LETTERS);
  }

  private static String payment(String id, String currency, String bank) {
    return "{\"id\":\"%s\",\"cents\":1250,\"currency\":\"%s\",\"bank\":\"%s\"}"
        .formatted(id, currency, bank);
  }

  private void walkThrough() throws Exception {
    String cause = shop.first("cause", "--kind unexpected --limit 1");
    String others =
        "select md5(string_agg(md5(m::text), '' order by id)) from backstop.message m where cause <> '"
            + cause
            + "'";
    List<String> before = shop.column(others);

    transcribe("status");
    transcribe("causes");
    transcribe("mark-fixed", "--cause", cause, "--reason", "JPY is in 4.2.1", "--yes");
    transcribe("redrive", "--cause", cause, "--wait", "--yes");

    assertThat(count("ledger where entry like 'yen-%'")).isEqualTo(SAFE_AFTER_FIX);
    assertThat(count("(select distinct entry from ledger) e"))
        .isEqualTo(SAFE_AFTER_FIX + BOOKED_AT_ONCE);
    assertThat(count("backstop.message where overtaken and redrives = 0")).isEqualTo(OVERTAKEN);
    assertThat(count("backstop.message")).isEqualTo(DEAD_LETTERS - SAFE_AFTER_FIX);
    assertThat(shop.column(others)).isEqualTo(before);
  }

  private void transcribe(String... args) throws Exception {
    long start = System.nanoTime();
    Process process = Cli.process(shop.url, args).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    note(
        "$ redrive-cli %s%n%s(%.1f s)%n"
            .formatted(
                Stream.of(args)
                    .map(word -> word.contains(" ") ? '"' + word + '"' : word)
                    .collect(Collectors.joining(" ")),
                output,
                secondsSince(start)));
    assertThat(process.waitFor()).as(output).isZero();
  }

  /** Adds copies of the first 100,000 real dead letters, each under hashes of its own. */
  private void multiplyAndTime(int firstCopy, int lastCopy) throws Exception {
    String same =
        "consumer_id, state, stored_at, origin, key, payload, headers, timestamp, attempts, kind, cause, summary, reason, stack_trace, history, failed_at, needs_fix, overtaken, risks";
    shop.execute(
        """
        with copies as (
          insert into backstop.message (origin_hash, key_hash, inbox_hash, %1$s)
          select gen_random_uuid(), gen_random_uuid(), gen_random_uuid(), %1$s
          from generate_series(%2$d, %3$d), seed
          returning inbox_hash, consumer_id)
        insert into backstop.inbox (hash, digest, consumer_id, outcome)
        select inbox_hash, 0, consumer_id, 'dead' from copies
        """
            .formatted(same, firstCopy, lastCopy));
    shop.execute("vacuum analyze");
    long rows = lastCopy * 100_000L;
    note("%,d dead letters".formatted(rows));
    time(3, 20, "list", "--json", "--limit", "20");
    time(3, 3, "causes", "--json");
    time(1, rows, "export");
    timeConsole();
  }

  private void timeConsole() throws Exception {
    Process console = Cli.process(shop.url, "console", "--port", "0", "--json").start();
    try {
      URI link =
          URI.create(
              new ObjectMapper()
                  .readTree(console.inputReader(UTF_8).readLine())
                  .get("url")
                  .asText());
      HttpClient browser =
          HttpClient.newBuilder()
              .proxy(HttpClient.Builder.NO_PROXY)
              .cookieHandler(new CookieManager())
              .build();
      browser.send(HttpRequest.newBuilder(link).build(), BodyHandlers.discarding());
      for (String page : List.of("/dead-letters", "/")) {
        List<String> times = new ArrayList<>();
        for (int visit = 0; visit < 3; visit++) {
          long start = System.nanoTime();
          HttpRequest request = HttpRequest.newBuilder(link.resolve(page)).build();
          assertThat(browser.send(request, BodyHandlers.ofString()).body())
              .contains("IllegalStateException");
          times.add("%.2f s".formatted(secondsSince(start)));
        }
        note("  console %s: %s".formatted(page, times));
      }
    } finally {
      console.destroy();
    }
  }

  private void time(int runs, long lines, String... args) throws Exception {
    List<String> times = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      Process process = Cli.process(shop.url, args).redirectErrorStream(true).start();
      long seen = countLines(process.getInputStream());
      assertThat(process.waitFor()).isZero();
      assertThat(seen).isEqualTo(lines);
      times.add("%.2f s".formatted(secondsSince(start)));
    }
    double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    note("  %s: %s (load average %.1f)".formatted(args[0], times, load));
  }

  private static long countLines(InputStream in) throws IOException {
    long lines = 0;
    byte[] buffer = new byte[1 << 16];
    for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
      for (int i = 0; i < read; i++) {
        lines += buffer[i] == '\n' ? 1 : 0;
      }
    }
    return lines;
  }

  private void note(String text) throws IOException {
    Files.writeString(Path.of("target/large-incident.txt"), report.append(text).append('\n'));
  }

  private long count(String rows) {
    return Long.parseLong(shop.column("select count(*) from " + rows).get(0));
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}
