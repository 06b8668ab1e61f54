package dev.backstop.spring;

import dev.backstop.BackstopException;
import dev.backstop.ConsumerHealth;
import dev.backstop.Outbox;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.settings.spi.ConsumerConfigurer;
import dev.backstop.settings.spi.OutboxConfigurer;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Internal;
import dev.backstop.spi.OutboxHost;
import dev.backstop.spi.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.IllegalTransactionStateException;

/**
 * Publishes in the current Spring transaction, JDBC or JPA. A bean wherever {@code backstop.outbox}
 * is set, and thread-safe. {@link Outbox} says what is promised.
 */
public final class BackstopOutbox extends OutboxHost {
  private final boolean startsWithApplication;
  private final Store store;
  private final ListableBeanFactory beans;
  private final ConsumerConfigurer clients;
  private final OutboxConfigurer.Configured configured;
  private volatile @Nullable Started started;

  private record Started(Outbox outbox, CurrentTransaction transaction) {}

  BackstopOutbox(BackstopProperties properties, Store store, ListableBeanFactory beans) {
    this.startsWithApplication = properties.autoStartup();
    this.store = store;
    this.beans = beans;
    this.clients = new ConsumerConfigurer(type -> beans.getBeanProvider(type).getIfUnique());
    try {
      this.configured = OutboxConfigurer.configure(properties.outboxSettings(), clients);
      if (properties.consumers().containsKey(configured.name())) {
        throw new BackstopException(
            "backstop.outbox.name (%1$s) is also the name of a consumer. Choose another, such as %1$s-outbox."
                .formatted(configured.name()));
      }
    } catch (RuntimeException e) {
      clients.close();
      throw e;
    }
  }

  /**
   * Adds a message to the current transaction. It is sent if and only if that commits. If the
   * message is refused or cannot be stored, the transaction is marked rollback-only.
   *
   * @param destination its name under {@code backstop.outbox.publishes-to}
   * @throws IllegalTransactionStateException if there is no transaction, or it is read-only or has
   *     ended, as in an after-commit listener
   * @throws IllegalStateException if the outbox is not running
   * @throws IllegalArgumentException if there is no such destination
   * @throws PermanentException if the broker is known to refuse the message, as for its size
   * @throws DataAccessException if the insert fails
   */
  public void publish(String destination, OutgoingMessage message) {
    Started now = started;
    if (now == null) {
      throw new IllegalStateException(
          "outbox %s has not started. It starts once all beans are made, so publish from an ApplicationRunner and not from @PostConstruct. In a test with backstop.auto-startup=false, pass this bean to BackstopExtension.start"
              .formatted(configured.name()));
    }
    now.transaction()
        .join(connection -> now.outbox().publish(connection, named(destination), message));
  }

  /** How the outbox is doing. Makes no call to the store or a broker. */
  public ConsumerHealth health() {
    Started now = started;
    return now == null ? new ConsumerHealth(true, false, "not started") : now.outbox().health();
  }

  @Override
  @Internal
  protected synchronized Outbox startForTest(UnaryOperator<Store> standIn) {
    if (health().ready()) {
      throw new IllegalStateException(
          "outbox %s is running already; set backstop.auto-startup=false, and start it once in each test"
              .formatted(configured.name()));
    }
    return startOn(standIn.apply(store));
  }

  String name() {
    return configured.name();
  }

  /** If not, tests start and stop it, which says nothing of the application's health. */
  boolean startsWithApplication() {
    return startsWithApplication;
  }

  void start() {
    startOn(store);
  }

  synchronized void stop() {
    Started was = started;
    if (was != null) {
      was.outbox().close();
    }
  }

  private synchronized Outbox startOn(Store chosen) {
    stop();
    // Not sooner: the transaction manager may depend on beans that publish, such as JPA listeners.
    Started was = started;
    CurrentTransaction transaction = was == null ? CurrentTransaction.of(beans) : was.transaction();
    MeterRegistry registry =
        beans.getBeanProvider(MeterRegistry.class).getIfUnique(() -> Metrics.globalRegistry);
    Outbox outbox = configured.builder().store(chosen).meterRegistry(registry).build().start();
    started = new Started(outbox, transaction);
    return outbox;
  }

  private Destination named(String name) {
    Destination destination = configured.destinations().get(name);
    if (destination == null) {
      throw new IllegalArgumentException(
          "backstop.outbox.publishes-to has no %s, only %s; add it with a topic or a queue-url"
              .formatted(name, configured.destinations().keySet()));
    }
    return destination;
  }

  @SuppressWarnings("unused") // the bean's destroy method
  private void close() {
    stop();
    clients.close();
  }
}
