package dev.backstop.spring;

import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopException;
import dev.backstop.spi.TransactionOpener;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Opens each message's transaction through the application's transaction manager.
 *
 * <p>The claim runs in {@link #beforeCommit}, which Spring calls after every synchronization and
 * right before it commits. A synchronization could not do it: others may follow it, and Spring
 * swallows their failures, after which PostgreSQL's commit quietly rolls back.
 */
final class SpringTransactions implements TransactionExecutionListener {
  private static final Logger log = LoggerFactory.getLogger(SpringTransactions.class);

  static final String CALLBACK_THREW =
      "An after-commit callback threw {}. The message is done, so it is not called again.";

  private static final boolean HAS_JPA =
      ClassUtils.isPresent(
              "org.springframework.orm.jpa.EntityManagerFactoryInfo",
              SpringTransactions.class.getClassLoader())
          && ClassUtils.isPresent(
              "jakarta.persistence.EntityManager", SpringTransactions.class.getClassLoader());

  private final AbstractPlatformTransactionManager manager;
  private final DataSource dataSource;
  private final Map<TransactionExecution, Joined> committing = new ConcurrentHashMap<>();

  private SpringTransactions(AbstractPlatformTransactionManager manager, DataSource dataSource) {
    this.manager = manager;
    this.dataSource = dataSource;
  }

  /** Tries a transaction, and refuses an application whose writes would not join it. */
  static SpringTransactions of(ListableBeanFactory beans) {
    if (!(beans.getBeanProvider(PlatformTransactionManager.class).getIfUnique()
        instanceof AbstractPlatformTransactionManager manager)) {
      throw refusal(
          "The application has no single transaction manager to join. Mark the JpaTransactionManager or JdbcTransactionManager of the store's DataSource @Primary");
    }
    SpringTransactions transactions =
        new SpringTransactions(manager, beans.getBean(DataSource.class));
    Joined trial = transactions.open("backstop");
    try {
      if (HAS_JPA) {
        Optional<String> outsider = JpaUnits.outsideTransaction(beans, transactions.dataSource);
        if (outsider.isPresent()) {
          throw refusal(
              "The transaction manager does not manage %s, whose entities would be committed apart from the message. Make its JpaTransactionManager @Primary"
                  .formatted(outsider.get()));
        }
      }
    } finally {
      trial.close();
    }
    // A new list, since other threads may be reading the old one.
    List<TransactionExecutionListener> listeners =
        new ArrayList<>(manager.getTransactionExecutionListeners());
    listeners.add(transactions);
    manager.setTransactionExecutionListeners(listeners);
    return transactions;
  }

  TransactionOpener openerFor(String consumer) {
    return () -> open("backstop." + consumer);
  }

  private Joined open(String name) {
    DefaultTransactionDefinition definition =
        new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    definition.setName(name);
    TransactionStatus status = manager.getTransaction(definition);
    try {
      if (TransactionSynchronizationManager.getResource(dataSource)
          instanceof ConnectionHolder holder) {
        return new Joined(status, holder);
      }
      throw refusal(
          "The transaction manager (%s) does not manage the store's DataSource. Give both the same @Primary DataSource"
              .formatted(manager.getClass().getSimpleName()));
    } catch (RuntimeException e) {
      manager.rollback(status);
      throw e;
    }
  }

  private static BackstopException refusal(String causeAndRemedy) {
    return new BackstopException(
        causeAndRemedy
            + ", or set join-transaction=false on consumers that write only through the context.");
  }

  @Override
  public void beforeCommit(TransactionExecution transaction) {
    Joined joined = committing.get(transaction);
    if (joined != null) {
      joined.flushAndClaim();
    }
  }

  @Override
  public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
    Joined joined = committing.get(transaction);
    if (joined != null) {
      joined.committed = joined.claimed && failure == null;
      if (joined.committed) {
        requireNonNull(joined.afterCommit).run();
      }
    }
  }

  private final class Joined implements TransactionOpener.Transaction {
    private final TransactionStatus status;
    private final ConnectionHolder holder;
    private final Connection connection;
    private final Thread owner = Thread.currentThread();
    private final Set<TransactionSynchronization> rehearsed =
        Collections.newSetFromMap(new IdentityHashMap<>(0));
    private @Nullable MessageBoundary boundary;
    private @Nullable Runnable claim;
    private @Nullable Runnable afterCommit;
    private @Nullable RuntimeException refused;
    private boolean claimed;
    private boolean committed;

    Joined(TransactionStatus status, ConnectionHolder holder) {
      this.status = status;
      this.holder = holder;
      this.connection = holder.getConnection();
    }

    @Override
    public Connection connection() {
      return connection;
    }

    @Override
    public void use(Connection guarded) {
      bind(
          new HandlerConnectionHolder(
              holder, guarded, manager instanceof DataSourceTransactionManager));
    }

    @Override
    public void flush() {
      if (Thread.currentThread().equals(owner)) {
        status.flush();
      }
    }

    @Override
    public void rehearseCommit() {
      checkNotRollbackOnly();
      for (TransactionSynchronization each :
          TransactionSynchronizationManager.getSynchronizations()) {
        if (rehearsed.add(each)) {
          each.beforeCommit(false);
        }
      }
      checkNotRollbackOnly();
      status.flush();
      if (HAS_JPA) {
        JpaUnits.clearPersistenceContexts();
      }
    }

    @Override
    public TransactionOpener.Boundary share() {
      boundary =
          new MessageBoundary(
              status,
              this::checkNotRollbackOnly,
              HAS_JPA ? JpaUnits.persistenceContexts() : List.of());
      return boundary;
    }

    private void closeBoundary() {
      if (boundary != null) {
        boundary.close();
      }
    }

    private void bind(ConnectionHolder bound) {
      TransactionSynchronizationManager.unbindResourceIfPossible(dataSource);
      TransactionSynchronizationManager.bindResource(dataSource, bound);
    }

    /** Spring's callbacks after the end of the transaction may use its connection still. */
    private void stopUsingGuarded() {
      if (TransactionSynchronizationManager.getResource(dataSource)
          instanceof HandlerConnectionHolder) {
        bind(holder);
      }
    }

    @Override
    public void commit(Runnable claim, Runnable afterCommit) {
      checkNotRollbackOnly();
      closeBoundary();
      this.claim = claim;
      this.afterCommit = afterCommit;
      committing.put(status, this);
      try {
        manager.commit(status);
      } catch (Throwable e) {
        if (committed) {
          log.warn(CALLBACK_THREW, e.getClass().getName());
        } else if (refused != null) {
          throw refused; // a failed rollback would hide the reason for it
        } else {
          throw e;
        }
      } finally {
        committing.remove(status);
      }
      if (!committed) {
        throw new IllegalStateException(
            "the transaction ended without the message's claim; the transaction manager's listeners must not be replaced after the start");
      }
    }

    void flushAndClaim() {
      try {
        checkNotRollbackOnly();
        status.flush();
        requireNonNull(claim).run();
        claimed = true;
      } catch (RuntimeException e) {
        refused = e;
        throw e;
      } finally {
        stopUsingGuarded();
      }
    }

    private void checkNotRollbackOnly() {
      if (status.isRollbackOnly()) {
        throw new UnexpectedRollbackException(
            "the handler went on after an exception that had marked its transaction rollback-only; let the exception escape, or name it in noRollbackFor");
      }
    }

    @Override
    public void close() {
      try {
        if (!status.isCompleted()) {
          closeBoundary();
          stopUsingGuarded();
          manager.rollback(status);
        }
      } catch (RuntimeException e) {
        log.debug("Could not roll back; the connection is gone, and its transaction with it", e);
      }
    }
  }
}
