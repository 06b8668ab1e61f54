package dev.backstop.spring;

import dev.backstop.MessageHandler;
import dev.backstop.testkit.internal.Loopback;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

/** A JDBC application with a Kafka consumer. It never becomes ready, so no broker is called. */
final class App {
  private App() {}

  static ApplicationContextRunner on(String database) {
    return new ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                DataSourceAutoConfiguration.class,
                    DataSourceTransactionManagerAutoConfiguration.class,
                JdbcTemplateAutoConfiguration.class, BackstopAutoConfiguration.class))
        .withUserConfiguration(Handlers.class)
        .withPropertyValues(
            "spring.datasource.url=" + database,
            "backstop.consumers.ledger.kafka.bootstrap-servers=127.0.0.1:" + Loopback.freePort(),
            "backstop.consumers.ledger.kafka.topics=payments");
  }

  static class Handlers {
    /** A lambda, so only this method tells that its payloads are text. */
    @Bean
    MessageHandler<String> handler(JdbcTemplate jdbc) {
      return (message, ctx) -> jdbc.update("insert into ledger values (?)", message.payload());
    }
  }
}
