package dev.backstop.benchmarks.chaos;

import static java.util.Objects.requireNonNull;

import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.internal.FaultProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;

/** A durable PostgreSQL primary and its synchronous standby. One thread injects their faults. */
final class PostgresPair implements AutoCloseable {
  private final Map<Path, FaultProxy> proxies = new ConcurrentHashMap<>();
  private volatile LocalPostgres primary;
  private LocalPostgres standby;

  PostgresPair() throws InterruptedException, TimeoutException {
    primary =
        LocalPostgres.builder()
            .durable(true)
            // Standbys inherit this, so a promoted one acknowledges nothing until it has its own.
            .setting("synchronous_standby_names", "*")
            .setting("wal_retrieve_retry_interval", "200ms")
            .setting("wal_keep_size", "64MB")
            .setting("max_wal_size", "128MB")
            .setting("shared_buffers", "64MB")
            .start();
    standby = primary.startStandby();
    awaitInSync();
  }

  /** The primary's URL, past every proxy. */
  String url() {
    return primary.jdbcUrl();
  }

  /** Puts a proxy before the primary, and keeps its port in a file for {@link MovingAddress}. */
  synchronized void route(Path address) throws IOException {
    FaultProxy proxy = FaultProxy.start(primary.port());
    Directories.replace(address, Integer.toString(proxy.port()));
    FaultProxy old = proxies.put(address, proxy);
    if (old != null) {
      old.close();
    }
  }

  FaultProxy proxy(Path address) {
    return requireNonNull(proxies.get(address));
  }

  void kill() {
    primary.kill();
  }

  void restart() throws InterruptedException, TimeoutException {
    primary.restart();
    awaitInSync();
  }

  /** Promotes the standby of a killed primary, and gives it a standby in turn. */
  void failOver() throws IOException, InterruptedException, TimeoutException {
    Await.until(
        "the standby to be promoted",
        () -> ask(standby, "select case when pg_is_in_recovery() then pg_promote() else true end"));
    primary.close();
    primary = standby;
    for (Path address : proxies.keySet()) {
      route(address);
    }
    standby = primary.startStandby();
    awaitInSync();
  }

  @Override
  public void close() {
    proxies.values().forEach(FaultProxy::close);
    standby.close();
    primary.close();
  }

  // A restarted primary shows commits that never reached its standby, so the next failover waits.
  private void awaitInSync() throws InterruptedException, TimeoutException {
    Await.until(
        "the standby to catch up",
        () ->
            ask(
                primary,
                "select exists (select from pg_stat_replication where sync_state = 'sync' and state = 'streaming')"));
  }

  private static boolean ask(LocalPostgres server, String question) throws SQLException {
    try (Connection connection = DriverManager.getConnection(server.jdbcUrl());
        Statement statement = connection.createStatement();
        ResultSet answer = statement.executeQuery(question)) {
      return answer.next() && answer.getBoolean(1);
    }
  }
}
