package dev.backstop.spring;

import jakarta.persistence.EntityManager;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.hibernate.engine.spi.ActionQueue;
import org.hibernate.engine.spi.SessionImplementor;

/** The only class that touches Hibernate, so that the rest loads without it. */
final class HibernateContext implements MessageBoundary.PersistenceContext {
  private final SessionImplementor session;
  private final List<Object> firstOptions;

  private HibernateContext(SessionImplementor session) {
    this.session = session;
    this.firstOptions = options();
  }

  /** Empty if another provider made it. */
  static Optional<MessageBoundary.PersistenceContext> of(EntityManager entityManager) {
    return entityManager.getDelegate() instanceof SessionImplementor session
        ? Optional.of(new HibernateContext(session))
        : Optional.empty();
  }

  @Override
  @SuppressWarnings("removal") // Hibernate 6 has no other way to ask
  public boolean forgetMessage() {
    ActionQueue actions = session.getActionQueue();
    // Envers's revisions and optimistic locks are left for the commit, and need their entities.
    // A second-level cache could be given rows that this transaction has not committed.
    if (actions.hasBeforeTransactionActions()
        || (actions.hasAfterTransactionActions()
            && session.getSessionFactory().getSessionFactoryOptions().isSecondLevelCacheEnabled())
        || !options().equals(firstOptions)) {
      return false;
    }
    session.clear();
    return true;
  }

  /** What a handler can change, and clearing leaves. */
  private List<Object> options() {
    return List.of(
        Set.copyOf(session.getLoadQueryInfluencers().getEnabledFilterNames()),
        session.getHibernateFlushMode(),
        session.getCacheMode(),
        new HashMap<>(session.getProperties()),
        Optional.ofNullable(session.getJdbcBatchSize()),
        session.isDefaultReadOnly());
  }
}
