package dev.backstop.postgres.internal.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.backstop.spi.CurrentCredentials;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool that replaces its connections when the credentials name another user. A session outlives
 * its role's password and even its role, but not its rights: when the old role loses those, every
 * write on such a connection is refused.
 */
final class RotatingUserPool extends HikariDataSource {
  private static final long CHECK_SECONDS = 5;

  private final CurrentCredentials credentials;
  private final ScheduledExecutorService checks =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "backstop-store-credentials");
            thread.setDaemon(true);
            return thread;
          });
  private @Nullable String user;

  private RotatingUserPool(HikariConfig config, CurrentCredentials credentials, String user) {
    super(config);
    this.credentials = credentials;
    this.user = user;
  }

  static HikariDataSource open(HikariConfig config, CurrentCredentials credentials, String user) {
    RotatingUserPool pool = new RotatingUserPool(config, credentials, user);
    pool.checks.scheduleWithFixedDelay(
        pool::followUser, CHECK_SECONDS, CHECK_SECONDS, TimeUnit.SECONDS);
    return pool;
  }

  private void followUser() {
    String now = credentials.get().user();
    if (!Objects.equals(now, user)) {
      user = now;
      getHikariPoolMXBean().softEvictConnections(); // one that is in use finishes its work
    }
  }

  @Override
  public void close() {
    checks.shutdownNow();
    super.close();
  }
}
