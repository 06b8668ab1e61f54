package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.MessageHandler;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Trap;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Groups that update the same rows take turns, and so stay large. */
class SharedRowsTest {
  private static final String TAKING_TURNS = "take turns";
  private static final String CREDIT = "update account set cents = cents + 1 where id = ?";
  private static final int ACCOUNTS = 100;
  private static final int PER_INSTANCE = 1_500;

  private final Rig rig = new Rig(Broker.SQS_STANDARD);

  @BeforeEach
  void createAccounts() {
    rig.execute("create table account (id int primary key, cents int not null)");
    rig.execute("insert into account select generate_series(0, ?), 0", ACCOUNTS - 1);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @CsvSource({
    "3, 1, true, read committed",
    "3, 2, true, read committed",
    "2, 2, false, read committed",
    "2, 2, true, repeatable read"
  })
  void instancesThatUpdateTheSameRowsStillCommitInLargeGroups(
      int instances, int rowsPerMessage, boolean oneConsumer, String isolation) {
    rig.execute(
        "alter database %s set default_transaction_isolation = '%s'"
            .formatted(rig.query("select current_database()").get(0), isolation));
    List<ManualSource> sources = Stream.generate(ManualSource::new).limit(instances).toList();
    for (ManualSource source : sources) {
      rig.start(
          BackstopConsumer.builder(
                  oneConsumer ? rig.name : Servers.uniqueName("other"), Decoder.text())
              .store(rig.closing(PostgresStore.open(rig.url)))
              .source(source)
              .retry(WriteRig.attempts(1))
              .handler(
                  (message, ctx) -> {
                    for (int i = 0; i < rowsPerMessage; i++) {
                      ctx.writeOnCommit(CREDIT, ThreadLocalRandom.current().nextInt(ACCOUNTS));
                    }
                  }));
    }

    sources.forEach(source -> source.hand(WriteRig.numbers(PER_INSTANCE)));

    int messages = instances * PER_INSTANCE;
    Rig.await(() -> assertThat(sources).allMatch(source -> source.unacknowledged() == 0));
    assertThat(number("select sum(cents) from account")).isEqualTo(messages * rowsPerMessage);
    assertThat(number("select count(distinct xmin::text) from backstop.inbox"))
        .as("transactions")
        .isLessThan(messages / 40);
  }

  @Test
  void theOthersGoOnWhileAFrozenInstanceHasTheTurnAndTakingTurnsEndsByItself() throws Exception {
    MessageHandler<String> handler =
        (message, ctx) -> ctx.writeOnCommit(CREDIT, Integer.parseInt(message.payload()));
    FaultProxy proxy = rig.proxy();
    Trap inTurn = proxy.holdAfter("pg_advisory_xact_lock");
    ManualSource ofFrozen = new ManualSource();
    ManualSource ofHealthy = new ManualSource();
    rig.start(rig.consumer(handler).store(rig.storeBehind(proxy)).source(ofFrozen));
    BackstopConsumer healthy = rig.start(rig.consumer(handler).source(ofHealthy));
    assertThat(healthy.health().detail()).isEmpty();

    try (Connection holder = DriverManager.getConnection(rig.url)) {
      holder.setAutoCommit(false);
      WriteRig.query(holder, "select from account where id < 2 for update");
      ofFrozen.hand(List.of("0"));
      inTurn.awaitSprung();
      ofHealthy.hand(List.of("1"));
      Rig.await(() -> assertThat(healthy.health().detail()).contains(TAKING_TURNS));
    }
    String turns =
        """
        select distinct pid from pg_locks join pg_database on pg_database.oid = database
        where datname = current_database() and locktype = 'advisory' and granted""";
    List<String> frozen = rig.query(turns);
    ofHealthy.hand(WriteRig.numbers(ACCOUNTS).subList(2, ACCOUNTS));

    Rig.await(() -> assertThat(ofHealthy.unacknowledged()).isZero());
    assertThat(rig.query(turns)).isNotEmpty().containsAll(frozen);
    inTurn.release();
    Rig.await(() -> assertThat(number("select sum(cents) from account")).isEqualTo(ACCOUNTS));
    Rig.await(() -> assertThat(healthy.health().detail()).doesNotContain(TAKING_TURNS));
    assertThat(rig.deadLetters()).isEmpty();
  }

  private int number(String sql) {
    return Integer.parseInt(rig.query(sql).get(0));
  }
}
