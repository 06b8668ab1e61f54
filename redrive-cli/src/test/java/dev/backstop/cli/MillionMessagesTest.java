package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Hashes;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Search;
import dev.backstop.triage.Triage;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Times the searches at 100,000 and 1,000,000 stored messages, half of them parked, and writes that
 * to target/million-messages.txt. Those by payload run in a process with a 128 MB heap.
 */
@Tag("slow")
class MillionMessagesTest {
  private final String url = Servers.postgres().createDatabase();
  private final StringBuilder report = new StringBuilder();

  @Test
  void searchesWorkAmongAMillionStoredMessagesInASmallHeap() throws Exception {
    try (PostgresStore store = PostgresStore.open(url)) {
      execute(
          "insert into backstop.consumer (name, ordering, when_overtaken, retention, replay_window, max_redrives)"
              + " values ('ledger', 'key', 'unsafe', '14 days', '14 days', 3)");
      grow(1, 100_000);
      measure(store.triage(), 100_000);
      grow(100_001, 1_000_000);
      measure(store.triage(), 1_000_000);
    }
  }

  /** The later half of each range is parked, so a walk by id would not meet one soon. */
  private void grow(int first, int last) throws SQLException {
    execute(
        """
        insert into backstop.message (consumer_id, state, origin_hash, key_hash, inbox_hash, origin, key,
                                      payload, headers, timestamp, kind, cause, summary, reason, failed_at)
        select 1, case when dead then 'dead' else 'parked' end, hash, hash, hash, 'kafka:orders/0@' || n,
               ('c' || n)::bytea, ('{"id":"order-' || n || '","customer":{"id":"c' || n || '"},"currency":"EUR"}')::bytea,
               '', 0, 'transient', 'cafe0001', 'it failed', 'the bank is down', case when dead then now() end
        from generate_series(%1$d, %2$d) n,
             lateral (select lpad(to_hex(n), 32, '0')::uuid as hash, n <= (%1$d + %2$d) / 2 as dead) made
        """
            .formatted(first, last));
    execute(
        "update backstop.message set inbox_hash = '%s' where id = 70000"
            .formatted(new Hashes("ledger").idempotencyKey("order-70000")));
    execute("analyze");
  }

  private void measure(Triage triage, int stored) throws Exception {
    note("%,d stored messages".formatted(stored));
    for (Search search :
        List.of(
            new Search.ByIdempotencyKey("order-70000"),
            new Search.ByKey("c70000".getBytes(UTF_8)),
            Search.origin("kafka:orders/0@70000"))) {
      time(
          search.getClass().getSimpleName(),
          () -> assertThat(triage.find(null, search).get(0).parked()).hasSize(1));
    }
    time(
        "first page of parked",
        () -> assertThat(triage.listParked(Filter.all(), 0, 20).items()).hasSize(20));
    assertThat(run("list", "--parked", "--where", "customer.id=c" + stored)).contains("c" + stored);
    assertThat(run("causes", "--where", "currency=EUR"))
        .contains(HumanFormat.deadLetters(stored / 2));
  }

  private void time(String what, Runnable call) throws IOException {
    List<Double> millis = new ArrayList<>();
    for (int run = 0; run < 21; run++) {
      long start = System.nanoTime();
      call.run();
      millis.add((System.nanoTime() - start) / 1e6);
    }
    note("  %s: median %.1f ms".formatted(what, millis.stream().sorted().toList().get(10)));
  }

  private String run(String... args) throws Exception {
    long start = System.nanoTime();
    Process process = Cli.process(url, args).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    note(
        "  %s: %.1f s, %d lines of progress (load average %.1f)"
            .formatted(
                String.join(" ", args),
                (System.nanoTime() - start) / 1e9,
                output.lines().filter(line -> line.startsWith("Read ")).count(),
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage()));
    return output;
  }

  private void note(String text) throws IOException {
    Files.writeString(Path.of("target/million-messages.txt"), report.append(text).append('\n'));
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
