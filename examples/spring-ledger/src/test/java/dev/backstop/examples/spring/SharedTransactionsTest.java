package dev.backstop.examples.spring;

import static dev.backstop.testkit.Handled.Status.DEAD;
import static dev.backstop.testkit.Handled.Status.DONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.ConsumerBuilder;
import dev.backstop.spring.BackstopConsumers;
import dev.backstop.testkit.BackstopExtension;
import dev.backstop.testkit.Handled;
import dev.backstop.testkit.TestConsumer;
import dev.backstop.testkit.TestMessage;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.Version;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Handlers that use JPA, several in one transaction. */
@SpringBootTest(
    properties = {
      "backstop.auto-startup=false",
      "backstop.consumers.ledger.retry.max-attempts=1",
      "backstop.consumers.ledger.messages-per-transaction=10"
    })
class SharedTransactionsTest {
  @RegisterExtension final BackstopExtension backstop = new BackstopExtension();
  @Autowired BackstopConsumers consumers;
  @Autowired LedgerEntries entries;
  @PersistenceContext EntityManager entities;

  private final String round = UUID.randomUUID().toString();

  @Entity(name = "Account")
  static class Account {
    @Id long id;
    long cents;
    @Version long version;
  }

  @DynamicPropertySource
  static void database(DynamicPropertyRegistry properties) {
    String url = BackstopExtension.createDatabase();
    properties.add("spring.datasource.url", () -> url);
  }

  @Test
  void eachMessageLoadsItsOwnEntitiesAndSeesWhatTheOthersWrote() {
    Set<Account> loaded = Collections.newSetFromMap(new IdentityHashMap<>());

    deliver(
        payment -> {
          loaded.forEach(earlier -> earlier.cents = 1_000_000);
          Account account = entities.find(Account.class, 1L);
          account.cents += payment.cents();
          loaded.add(account);
        },
        1,
        2,
        3);

    assertThat(loaded).hasSize(3);
    assertThat(account("cents")).isEqualTo(6);
    assertThat(transactions()).isEqualTo(1);
  }

  @Test
  void anEntityThatIsRefusedAtTheFlushFailsItsMessageAlone() {
    assertThat(deliver(payment -> {}, 1, 2, -3, 4, 5))
        .containsExactly(DONE, DONE, DEAD, DONE, DONE);
    assertThat(transactions()).isEqualTo(2);
  }

  @Test
  void whatHibernateLeavesForTheCommitIsDoneForEachMessage() {
    deliver(
        payment -> entities.find(Account.class, 1L, LockModeType.OPTIMISTIC_FORCE_INCREMENT),
        1,
        2,
        3);

    assertThat(account("version")).isEqualTo(3);
  }

  @Test
  void aPropertyOfTheEntityManagerReachesNoOtherMessage() {
    List<Boolean> found = new CopyOnWriteArrayList<>();

    deliver(
        payment -> {
          found.add(entities.getProperties().containsKey("app.tenant"));
          entities.setProperty("app.tenant", "acme");
        },
        1,
        2,
        3);

    assertThat(found).containsExactly(false, false, false);
  }

  @Test
  void anAfterCommitCallbackFindsItsOwnEntitiesStillManaged() {
    List<Boolean> managed = new CopyOnWriteArrayList<>();

    deliver(
        payment -> {
          Account account = entities.find(Account.class, 1L);
          TransactionSynchronizationManager.registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                  managed.add(entities.contains(account));
                }
              });
        },
        1,
        2,
        3);

    assertThat(managed).containsExactly(true, true, true);
  }

  @Test
  void aTriggerThatCouldSwallowALockErrorGivesEachMessageItsOwnTransaction() {
    TestConsumer ledger = start(payment -> {});
    backstop.execute(
        """
        create function careless() returns trigger language plpgsql as $$
          begin return new; exception when others then return new; end $$;
        create trigger careless before insert on ledger_entry for each row execute function careless()""");
    try {
      deliver(ledger, 1, 2, 3);
    } finally {
      backstop.execute("drop function careless cascade");
    }

    assertThat(transactions()).isEqualTo(3);
  }

  private List<Handled.Status> deliver(Consumer<Payment> more, long... cents) {
    return deliver(start(more), cents);
  }

  private List<Handled.Status> deliver(TestConsumer ledger, long... cents) {
    return ledger
        .deliverTogether(
            LongStream.of(cents)
                .mapToObj(each -> "{\"id\": \"%s %d\", \"cents\": %2$d}".formatted(round, each))
                .map(json -> TestMessage.of(json).withKey(round))
                .toList())
        .stream()
        .map(Handled::status)
        .toList();
  }

  @SuppressWarnings("unchecked")
  private TestConsumer start(Consumer<Payment> more) {
    TestConsumer ledger =
        backstop.start(
            ((ConsumerBuilder<Payment>) consumers.builder("ledger"))
                .handler(
                    (message, ctx) -> {
                      entries.save(
                          new LedgerEntry(message.payload().id(), message.payload().cents()));
                      more.accept(message.payload());
                    }));
    backstop.execute(
        "drop table if exists account; create table account as select 1 as id, 0 as cents, 0 as version");
    return ledger;
  }

  private int account(String column) {
    return backstop.query(Integer.class, "select %s from account".formatted(column)).get(0);
  }

  private long transactions() {
    return backstop
        .query(
            Long.class,
            "select count(distinct xmin::text) from ledger_entry where payment_id like '%s%%'"
                .formatted(round))
        .get(0);
  }
}
