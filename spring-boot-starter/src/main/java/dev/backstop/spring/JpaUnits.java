package dev.backstop.spring;

import dev.backstop.spi.OwnTransactionException;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** The only class that touches JPA, so that the rest loads without it. */
final class JpaUnits {
  private static final boolean HAS_HIBERNATE =
      ClassUtils.isPresent("org.hibernate.Session", JpaUnits.class.getClassLoader());

  private JpaUnits() {}

  /** Names a persistence unit on this data source that the current transaction does not cover. */
  static Optional<String> outsideTransaction(ListableBeanFactory beans, DataSource dataSource) {
    return beans.getBeansOfType(EntityManagerFactory.class).entrySet().stream()
        .filter(
            bean ->
                bean.getValue() instanceof EntityManagerFactoryInfo unit
                    && dataSource.equals(unit.getDataSource()))
        .filter(bean -> !TransactionSynchronizationManager.hasResource(bean.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Forgets the entities that this thread's transaction has loaded, as its end would. */
  static void clearPersistenceContexts() {
    entityManagers().forEach(EntityManager::clear);
  }

  /**
   * Those of this thread's transaction. Only Hibernate's tell whether a message can be forgotten.
   */
  static List<MessageBoundary.PersistenceContext> persistenceContexts() {
    return entityManagers()
        .map(
            entityManager ->
                (HAS_HIBERNATE
                        ? HibernateContext.of(entityManager)
                        : Optional.<MessageBoundary.PersistenceContext>empty())
                    .orElseThrow(
                        () -> new OwnTransactionException("a JPA provider other than Hibernate")))
        .toList();
  }

  private static Stream<EntityManager> entityManagers() {
    return TransactionSynchronizationManager.getResourceMap().values().stream()
        .filter(EntityManagerHolder.class::isInstance)
        .map(holder -> ((EntityManagerHolder) holder).getEntityManager());
  }
}
