package dev.backstop.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.backstop.BackstopException;
import dev.backstop.Credentials;
import dev.backstop.settings.spi.CredentialFiles;
import dev.backstop.settings.spi.SettingRecords;
import dev.backstop.settings.spi.StoreSection;
import dev.backstop.spi.CurrentCredentials;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/**
 * Keeps the application's pool signed in with {@code backstop.store.password-file}. It steps in as
 * the pool is made, since Flyway or JPA may connect long before the store opens.
 */
final class ApplicationPoolCredentials implements BeanPostProcessor, DisposableBean {
  private static final long CHECK_SECONDS = 2;
  private static final Pattern URL_USER = Pattern.compile("[?&]user=([^&]*)");
  private static final Pattern URL_PASSWORD = Pattern.compile("[?&]password=");

  private final Environment environment;
  private final ConfigurableListableBeanFactory beans;
  private final ScheduledExecutorService checks =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "backstop-pool-credentials");
            thread.setDaemon(true);
            return thread;
          });

  ApplicationPoolCredentials(Environment environment, ConfigurableListableBeanFactory beans) {
    this.environment = environment;
    this.beans = beans;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof DataSource dataSource) {
      BackstopStoreProperties store =
          Binder.get(environment).bindOrCreate("backstop.store", BackstopStoreProperties.class);
      CredentialFiles.ofApplicationPool(
              SettingRecords.read(store, StoreSection.SECTION, "backstop.store"))
          .filter(unused -> isTheStores(name))
          .ifPresent(files -> follow(hikari(dataSource), files));
    }
    return bean;
  }

  private boolean isTheStores(String name) {
    return beans.containsBeanDefinition(name)
        && (beans.getBeanDefinition(name).isPrimary()
            || Stream.of(beans.getBeanNamesForType(DataSource.class, true, false))
                .filter(other -> !other.equals(name) && beans.containsBeanDefinition(other))
                .map(beans::getBeanDefinition)
                .noneMatch(other -> other.isPrimary() || isDefaultCandidate(other)));
  }

  private static boolean isDefaultCandidate(BeanDefinition bean) {
    return !(bean instanceof AbstractBeanDefinition defined) || defined.isDefaultCandidate();
  }

  private void follow(HikariDataSource pool, Supplier<Credentials> files) {
    String url = Objects.toString(pool.getJdbcUrl(), "");
    if (StringUtils.hasLength(pool.getPassword()) || URL_PASSWORD.matcher(url).find()) {
      throw new BackstopException(
          "backstop.store.password-file is set, and the DataSource has a password too. Remove spring.datasource.password, and any in its URL.");
    }
    CurrentCredentials credentials = new CurrentCredentials("the application's DataSource", files);
    Matcher inUrl = URL_USER.matcher(url);
    String fixedUser = inUrl.find() ? URLDecoder.decode(inUrl.group(1), UTF_8) : pool.getUsername();
    if (StringUtils.hasLength(fixedUser) == (credentials.get().user() != null)) {
      throw new BackstopException(
          "backstop.store.password-file needs exactly one user: from spring.datasource.username or its URL, or else from backstop.store.user-file.");
    }
    pool.setUsername(fixedUser); // without one, HikariCP keeps the password that it started with
    update(pool, credentials.get());
    checks.scheduleWithFixedDelay(
        () -> update(pool, credentials.get()), CHECK_SECONDS, CHECK_SECONDS, TimeUnit.SECONDS);
  }

  private static void update(HikariDataSource pool, Credentials now) {
    String before = pool.getUsername();
    String user = Objects.requireNonNullElse(now.user(), before);
    pool.setCredentials(com.zaxxer.hikari.util.Credentials.of(user, now.password()));
    HikariPoolMXBean running = pool.getHikariPoolMXBean();
    if (running != null && !user.equals(before)) {
      running.softEvictConnections(); // the old user is about to lose its rights
    }
  }

  private static HikariDataSource hikari(DataSource dataSource) {
    try {
      return dataSource.unwrap(HikariDataSource.class);
    } catch (SQLException e) {
      throw new BackstopException(
          "backstop.store.password-file needs a HikariCP DataSource, or backstop.store.url.", e);
    }
  }

  @Override
  public void destroy() {
    checks.shutdownNow();
  }
}
