package dev.backstop.spring;

import jakarta.persistence.EntityManagerFactory;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The only class that touches JPA, so that the rest loads without it. */
final class JpaUnits {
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
    for (Object resource : TransactionSynchronizationManager.getResourceMap().values()) {
      if (resource instanceof EntityManagerHolder holder) {
        holder.getEntityManager().clear();
      }
    }
  }
}
