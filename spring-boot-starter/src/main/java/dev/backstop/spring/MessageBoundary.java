package dev.backstop.spring;

import dev.backstop.spi.OwnTransactionException;
import dev.backstop.spi.TransactionOpener;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;
import org.springframework.util.ClassUtils;

/**
 * Gives each message of a shared transaction its own callbacks, resources and persistence context.
 * Where it cannot, the message is the transaction's last.
 */
final class MessageBoundary implements TransactionOpener.Boundary {
  private static final Logger log = LoggerFactory.getLogger(MessageBoundary.class);

  // Such a callback may be registered once for a transaction, whose state it keeps in a
  // ThreadLocal. It would miss what later messages give it, or they would find that state.
  private static final ClassValue<Boolean> NEEDS_THE_REAL_COMMIT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isApplications(ClassUtils.getMethod(type, "beforeCommit", boolean.class))
              || isApplications(ClassUtils.getMethod(type, "afterCompletion", int.class));
        }
      };

  private final TransactionStatus status;
  private final Runnable checkNotRollbackOnly;
  private final List<PersistenceContext> persistenceContexts;
  private final int resources = TransactionSynchronizationManager.getResourceMap().size();
  private final NoSuspending noSuspending = new NoSuspending();
  private final List<TransactionSynchronization> forTheEnd = takeCallbacks();
  private boolean holdsAfterCallbacks;

  /** For the thread's transaction, in which no handler has run yet. */
  MessageBoundary(
      TransactionStatus status,
      Runnable checkNotRollbackOnly,
      List<PersistenceContext> persistenceContexts) {
    this.status = status;
    this.checkNotRollbackOnly = checkNotRollbackOnly;
    this.persistenceContexts = persistenceContexts;
    TransactionSynchronizationManager.registerSynchronization(noSuspending);
  }

  /** What JPA holds for a transaction. */
  interface PersistenceContext {
    /** Forgets a message whose changes are flushed. False if something must wait for the commit. */
    boolean forgetMessage();
  }

  @Override
  public boolean hidesSql() {
    return !persistenceContexts.isEmpty();
  }

  @Override
  public boolean endMessage(boolean nextRepeatsKey) {
    checkNotRollbackOnly.run();
    List<TransactionSynchronization> callbacks = callbacks();
    // A key's next message may depend on them, as on a cache that is updated after the commit.
    if (nextRepeatsKey && (holdsAfterCallbacks || !callbacks.isEmpty())) {
      return false;
    }
    if (!callbacks.isEmpty()) {
      // After the commit, a callback may still load what its message's entities refer to.
      if (!persistenceContexts.isEmpty()
          || callbacks.stream().anyMatch(each -> NEEDS_THE_REAL_COMMIT.get(each.getClass()))) {
        return false;
      }
      TransactionSynchronizationUtils.triggerBeforeCommit(false);
      TransactionSynchronizationUtils.triggerBeforeCompletion();
    }
    status.flush();
    checkNotRollbackOnly.run();
    if (!callbacks().isEmpty()) {
      if (!persistenceContexts.isEmpty()) {
        return false; // an entity's listener has registered one
      }
      forTheEnd.add(new AfterCallbacks(takeCallbacks()));
      holdsAfterCallbacks = true;
      TransactionSynchronizationManager.registerSynchronization(noSuspending);
    }
    return TransactionSynchronizationManager.getResourceMap().size() == resources
        && persistenceContexts.stream().allMatch(PersistenceContext::forgetMessage);
  }

  /** Gives Spring back the callbacks that were set aside, just before the transaction ends. */
  void close() {
    List<TransactionSynchronization> ofLastMessage = takeCallbacks();
    forTheEnd.forEach(TransactionSynchronizationManager::registerSynchronization);
    ofLastMessage.forEach(TransactionSynchronizationManager::registerSynchronization);
    forTheEnd.clear();
    TransactionSynchronizationManager.registerSynchronization(noSuspending);
    noSuspending.ending = true;
  }

  private static boolean isApplications(Method method) {
    String owner = method.getDeclaringClass().getName();
    return !owner.startsWith("org.springframework.") && !owner.startsWith("org.mybatis.");
  }

  private List<TransactionSynchronization> callbacks() {
    List<TransactionSynchronization> callbacks =
        new ArrayList<>(TransactionSynchronizationManager.getSynchronizations());
    callbacks.remove(noSuspending);
    return callbacks;
  }

  private List<TransactionSynchronization> takeCallbacks() {
    List<TransactionSynchronization> callbacks = callbacks();
    TransactionSynchronizationManager.clearSynchronization();
    TransactionSynchronizationManager.initSynchronization();
    return callbacks;
  }

  /**
   * Work outside the transaction would miss the earlier messages' writes, or wait for their locks.
   */
  private final class NoSuspending implements TransactionSynchronization {
    boolean ending;
    private boolean ended;

    @Override
    public void suspend() {
      if (!ended) {
        status.setRollbackOnly(); // in case the handler catches this
        throw new OwnTransactionException("REQUIRES_NEW or NOT_SUPPORTED");
      }
    }

    @Override
    public void beforeCompletion() {
      ended = ending;
    }
  }

  /** What is left to call for one message. A failure here skips no other message's callbacks. */
  private static final class AfterCallbacks implements TransactionSynchronization {
    private final List<TransactionSynchronization> callbacks;

    AfterCallbacks(List<TransactionSynchronization> callbacks) {
      this.callbacks = callbacks;
    }

    /** Ahead of the last message's, which Spring calls itself and stops at when one throws. */
    @Override
    public int getOrder() {
      return Ordered.HIGHEST_PRECEDENCE;
    }

    @Override
    public void afterCommit() {
      try {
        TransactionSynchronizationUtils.invokeAfterCommit(callbacks);
      } catch (Throwable e) {
        log.warn(SpringTransactions.CALLBACK_THREW, e.getClass().getName());
      }
    }

    @Override
    public void afterCompletion(int status) {
      TransactionSynchronizationUtils.invokeAfterCompletion(callbacks, status);
    }
  }
}
