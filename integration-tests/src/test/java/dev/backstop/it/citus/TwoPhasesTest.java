package dev.backstop.it.citus;

import static dev.backstop.it.citus.ProxiedCluster.FIRST_PHASE;
import static dev.backstop.it.citus.ProxiedCluster.SECOND_PHASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.MessageHandler;
import dev.backstop.Outbox;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Hashes;
import dev.backstop.testkit.RecordingDestination;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Loopback;
import dev.backstop.testkit.internal.Trap;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Found;
import dev.backstop.triage.Search;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What may happen while one worker has a commit and another has not. */
@Tag("citus")
@EnabledIf("dev.backstop.it.citus.ProxiedCluster#isPossible")
class TwoPhasesTest {
  private static final String STUCK = "a commit has not finished on Citus node";
  private static final String NEXT = "a-next";

  private final ProxiedCluster cluster = new ProxiedCluster();
  private final Rig rig = cluster.rig;
  private final List<Trap> held = new ArrayList<>();
  private final List<List<String>> seenByNext = new CopyOnWriteArrayList<>();

  // Its claim and its booking are on different workers.
  private final String first =
      IntStream.range(0, 100)
          .mapToObj(i -> "a-" + i)
          .filter(payload -> claimWorker(payload) != cluster.workerOf("ledger", payload))
          .findFirst()
          .orElseThrow();

  @AfterEach
  void close() {
    held.forEach(Trap::release);
    cluster.close();
  }

  @ParameterizedTest
  @CsvSource({"false, 1", "true, 1", "true, 50"})
  void theNextMessageWaitsForAWorkerThatMissedTheSecondPhase(
      boolean inOwnTransaction, int messagesPerTransaction) throws Exception {
    ManualSource source = new ManualSource();
    BackstopConsumer consumer =
        rig.start(
            rig.consumer(booking(inOwnTransaction))
                .source(source)
                .messagesPerTransaction(messagesPerTransaction));
    Trap recovery = missSecondPhase(cluster.workerOf("ledger", first));

    source.handKeyed(first);
    recovery.awaitSprung();
    source.handKeyed(NEXT);

    awaitStuckOrNext(consumer);
    assertThat(source.unacknowledged()).isEqualTo(2);
    recovery.release();
    rig.awaitLedger(first, NEXT);
    assertThat(seenByNext).containsOnly(List.of(first));
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void anInstanceThatTakesOverWaitsBehindADuplicateWhoseWritesDoNotShowYet() throws Exception {
    ManualSource before = new ManualSource();
    ManualSource after = new ManualSource();
    rig.start(rig.consumer(booking(false)).source(before));
    PostgresStore other = rig.closing(PostgresStore.open(rig.url));
    BackstopConsumer successor = rig.start(rig.consumer(booking(false)).source(after).store(other));
    Trap commit = hold(cluster.workerOf("ledger", first));
    before.handKeyed(first);
    commit.awaitSprung();
    Rig.await(() -> assertThat(rig.query("select 1 from backstop.inbox")).hasSize(1));

    after.handKeyed(first, NEXT);

    awaitStuckOrNext(successor);
    commit.release();
    rig.awaitLedger(first, NEXT);
    assertThat(seenByNext).containsOnly(List.of(first));
  }

  @Test
  void operatorsNeitherChangeNorMisreportWhatAWorkerHasYetToShow() throws Exception {
    ManualSource source = new ManualSource();
    rig.start(rig.consumer(TwoPhasesTest::refuse).source(source));
    Trap commit = hold(claimWorker(first));
    source.handKeyed(first);
    commit.awaitSprung();
    assertThat(rig.stored("dead")).containsExactly(first);

    assertThatThrownBy(this::discard).hasMessageContaining(STUCK);
    assertThatThrownBy(this::find).hasMessageContaining(STUCK);

    commit.release();
    discard();
    assertThat(find()).isEqualTo(Found.State.DISCARDED);
  }

  @Test
  void aChangeOfOneWorkerAndTheCoordinatorTakesTwoPhases() throws Exception {
    rig.start(TwoPhasesTest::refuse);
    rig.send(first);
    Rig.await(() -> assertThat(rig.stored("dead")).hasSize(1));
    claimWorker(first).cutAfter("UPDATE", FIRST_PHASE);

    assertThatThrownBy(this::discard).hasMessageContaining("unavailable");

    rig.execute("select recover_prepared_transactions()");
    assertThat(rig.stored("dead")).hasSize(1);
    assertThat(rig.query("select outcome from backstop.inbox")).containsExactly("dead");
  }

  @Test
  void soDoesATransactionThatPublishesOutsideAHandler() throws Exception {
    RecordingDestination events = new RecordingDestination("events");
    Outbox outbox =
        rig.closing(Outbox.builder("shop").store(rig.store).publishesTo(events).build()).start();
    cluster.workerOf("ledger", first).cutAfter(first, FIRST_PHASE);

    try (Connection connection = DriverManager.getConnection(rig.url)) {
      connection.setAutoCommit(false);
      book(connection, first);
      outbox.publish(connection, events, OutgoingMessage.of("booked"));
      assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
    }

    rig.execute("select recover_prepared_transactions()");
    assertThat(rig.ledger()).isEmpty();
    assertThat(rig.query("select 1 from backstop.outbox")).isEmpty();
    assertThat(events.messages()).isEmpty();
  }

  @Test
  void aWorkerWithoutAShardOfTheInboxIsWaitedForToo() throws Exception {
    FaultProxy worker = cluster.workerOf("ledger", first);
    int otherPort = claimWorker(first).port();
    for (String shard :
        rig.query(
            "select shardid from citus_shards where table_name = 'backstop.inbox'::regclass and nodeport = ?",
            worker.port())) {
      rig.execute(
          "select citus_move_shard_placement(%s, '%s', %d, '%2$s', %d, 'block_writes')"
              .formatted(shard, Loopback.HOST, worker.port(), otherPort));
    }

    theNextMessageWaitsForAWorkerThatMissedTheSecondPhase(false, 1);
  }

  private MessageHandler<String> booking(boolean inOwnTransaction) {
    return (message, ctx) -> {
      if (message.payload().equals(NEXT)) {
        seenByNext.add(rig.ledger());
      }
      if (inOwnTransaction) {
        book(ctx.connection(), message.payload());
      } else {
        Rig.BOOKING.handle(message, ctx);
      }
    };
  }

  private static void book(Connection connection, String payload) throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement(Rig.BOOK)) {
      insert.setString(1, payload);
      insert.execute();
    }
  }

  private static void refuse(Object message, Object ctx) {
    throw new PermanentException("refused");
  }

  /** The commit returns with a warning. Gives the trap that then holds Citus's recovery. */
  private Trap missSecondPhase(FaultProxy worker) {
    worker.cutBefore(SECOND_PHASE);
    return hold(worker);
  }

  private Trap hold(FaultProxy worker) {
    Trap trap = worker.holdBefore(SECOND_PHASE);
    held.add(trap);
    return trap;
  }

  private void awaitStuckOrNext(BackstopConsumer consumer) {
    Rig.await(
        () ->
            assertThat(consumer.health().detail().contains(STUCK) || !seenByNext.isEmpty())
                .isTrue());
    assertThat(seenByNext).as("what the next message saw while the commit was stuck").isEmpty();
  }

  private FaultProxy claimWorker(String payload) {
    return cluster.workerOf("backstop.inbox", new Hashes(rig.name).idempotencyKey(payload));
  }

  private void discard() {
    rig.store.triage().as("on-call").discard(Filter.all(), "unwanted");
  }

  private Found.State find() {
    return rig.store.triage().find(rig.name, new Search.ByIdempotencyKey(first)).get(0).state();
  }
}
