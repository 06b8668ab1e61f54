package dev.backstop.spring;

import dev.backstop.ConsumerHealth;
import dev.backstop.postgres.PayloadCipher;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.settings.spi.StoreSection;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Opens the store, and runs {@code backstop.consumers} and {@code backstop.outbox}. */
@AutoConfiguration
@ConditionalOnProperty(name = "backstop.enabled", matchIfMissing = true)
@EnableConfigurationProperties(BackstopProperties.class)
public final class BackstopAutoConfiguration {
  BackstopAutoConfiguration() {}

  @Bean
  @ConditionalOnProperty("backstop.store.password-file")
  static ApplicationPoolCredentials backstopPoolCredentials(
      Environment environment, ConfigurableListableBeanFactory beans) {
    return new ApplicationPoolCredentials(environment, beans);
  }

  @Bean
  @DependsOnDatabaseInitialization
  PostgresStore backstopStore(
      BackstopProperties properties,
      ObjectProvider<DataSource> pools,
      ObjectProvider<PayloadCipher> ciphers) {
    PostgresStore.Builder store = StoreSection.toBuilder(properties.storeSettings());
    if (properties.store().url() == null) {
      store.dataSource(ApplicationPool.checked(pools, properties.store().poolSize()));
    }
    ciphers.ifAvailable(
        cipher -> {
          if (properties.storeSettings().given(StoreSection.KEYSET_FILE) != null) {
            throw new IllegalArgumentException(
                "backstop.store.keyset-file is set, and there is a PayloadCipher bean too; keep one");
          }
          store.cipher(cipher);
        });
    return store.build();
  }

  @Bean(destroyMethod = "close")
  BackstopConsumers backstopConsumers(
      BackstopProperties properties,
      @Qualifier("backstopStore") PostgresStore store,
      ConfigurableListableBeanFactory beans) {
    return new BackstopConsumers(properties, store, beans);
  }

  @Bean
  ConsumerLifecycle backstopLifecycle(
      BackstopProperties properties, BackstopConsumers consumers, ApplicationContext context) {
    return new ConsumerLifecycle(consumers, context, properties.autoStartup());
  }

  @Bean(destroyMethod = "close")
  @Conditional(OnOutboxProperties.class)
  BackstopOutbox backstopOutbox(
      BackstopProperties properties,
      @Qualifier("backstopStore") PostgresStore store,
      ConfigurableListableBeanFactory beans) {
    return new BackstopOutbox(properties, store, beans);
  }

  @Bean
  @Conditional(OnOutboxProperties.class)
  OutboxLifecycle backstopOutboxLifecycle(BackstopOutbox outbox) {
    return new OutboxLifecycle(outbox);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  static class Boot4Health {
    @Bean
    Boot4HealthIndicator backstopHealthIndicator(
        BackstopConsumers consumers, ObjectProvider<BackstopOutbox> outbox) {
      return new Boot4HealthIndicator(
          () -> HealthReport.of(consumers, outbox, ConsumerHealth::ready));
    }

    @Bean
    Boot4HealthIndicator backstopLivenessHealthIndicator(
        BackstopConsumers consumers, ObjectProvider<BackstopOutbox> outbox) {
      return new Boot4HealthIndicator(
          () -> HealthReport.of(consumers, outbox, ConsumerHealth::live));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
  @ConditionalOnMissingClass("org.springframework.boot.health.contributor.HealthIndicator")
  static class Boot3Health {
    @Bean
    Boot3HealthIndicator backstopHealthIndicator(
        BackstopConsumers consumers, ObjectProvider<BackstopOutbox> outbox) {
      return new Boot3HealthIndicator(
          () -> HealthReport.of(consumers, outbox, ConsumerHealth::ready));
    }

    @Bean
    Boot3HealthIndicator backstopLivenessHealthIndicator(
        BackstopConsumers consumers, ObjectProvider<BackstopOutbox> outbox) {
      return new Boot3HealthIndicator(
          () -> HealthReport.of(consumers, outbox, ConsumerHealth::live));
    }
  }
}
