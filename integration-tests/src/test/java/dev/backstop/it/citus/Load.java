package dev.backstop.it.citus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.TransientException;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PostgresStore;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Two instances under steady traffic, with duplicates and messages that fail once. Each message is
 * booked. Most queue that write. The others also read their key's balance without a lock and write
 * it back, so that a read of half a commit leaves the balance short. One instance shares its
 * transactions.
 */
final class Load {
  private static final int KEYS = 24;
  private static final int KEYS_WITH_BALANCE = 6;
  private static final int ROUNDS_AHEAD = 4;

  private final Rig rig;
  private final Set<String> blamed = ConcurrentHashMap.newKeySet();
  private final AtomicInteger reached = new AtomicInteger();
  private final CompletableFuture<Integer> rounds;
  private volatile boolean stopping;

  Load(Rig rig) {
    this.rig = rig;
    rig.execute("create table balance (key text primary key, amount int not null)");
    rig.execute("select create_distributed_table('balance', 'key', colocate_with => 'none')");
    rig.execute(
        "insert into balance select 'k' || n, 0 from generate_series(0, ?) n",
        KEYS_WITH_BALANCE - 1);
    for (int messagesPerTransaction : new int[] {1, 10}) {
      rig.start(
          rig.consumer(this::handle)
              .store(rig.closing(PostgresStore.open(rig.url)))
              .messagesPerTransaction(messagesPerTransaction));
    }
    rig.closing(() -> stopping = true);
    rounds = CompletableFuture.supplyAsync(this::send, task -> new Thread(task, "load").start());
  }

  /** Waits until messages that have not been sent yet are being handled. */
  void awaitProgress() {
    int goal = reached.get() + 2 * ROUNDS_AHEAD;
    Rig.await(() -> assertThat(reached).hasValueGreaterThan(goal));
  }

  /** Stops sending, and checks that everything was applied once and in order. */
  void finish() {
    awaitProgress();
    stopping = true;
    int sent = rounds.join();
    rig.awaitIdle();
    assertThat(rig.deadLetters()).isEmpty();
    assertThat(blamed).as("messages that spent an attempt on the cluster's trouble").isEmpty();
    rig.awaitLedger(Rig.payloads(KEYS, sent));
    assertThat(rig.query("select amount from balance"))
        .hasSize(KEYS_WITH_BALANCE)
        .containsOnly(Integer.toString(sent));
  }

  private int send() {
    int round = 0;
    while (!stopping) {
      if (round > reached.get() + ROUNDS_AHEAD) {
        LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        continue;
      }
      String suffix = "-" + round;
      List<String> payloads =
          new ArrayList<>(IntStream.range(0, KEYS).mapToObj(key -> "k" + key + suffix).toList());
      payloads.add(payloads.get(round % KEYS));
      rig.send(payloads);
      round++;
    }
    return round;
  }

  private void handle(Message<String> message, HandlerContext ctx) throws SQLException {
    String payload = message.payload();
    String key = Rig.keyOf(payload);
    int number = Integer.parseInt(key.substring(1));
    int round = Integer.parseInt(payload.substring(key.length() + 1));
    boolean failsOnce = number == 5 * round % KEYS;
    if (failsOnce && ctx.attempt() == 1) {
      throw new TransientException("once");
    } else if (ctx.attempt() > (failsOnce ? 2 : 1)) {
      blamed.add(payload);
    }
    if (number < KEYS_WITH_BALANCE) {
      ctx.writeOnCommit("update balance set amount = ? where key = ?", balance(ctx, key) + 1, key);
    }
    ctx.writeOnCommit(Rig.BOOK, payload);
    if (number == 0) {
      reached.accumulateAndGet(round, Math::max);
    }
  }

  private static int balance(HandlerContext ctx, String key) throws SQLException {
    try (PreparedStatement read =
        ctx.connection().prepareStatement("select amount from balance where key = ?")) {
      read.setString(1, key);
      try (ResultSet row = read.executeQuery()) {
        row.next();
        return row.getInt(1);
      }
    }
  }
}
