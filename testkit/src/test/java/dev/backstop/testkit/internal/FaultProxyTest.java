package dev.backstop.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.Sql;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultProxyTest {
  private static LocalPostgres postgres;
  private FaultProxy proxy;
  private String proxied;
  private Connection connection;

  @BeforeAll
  static void startPostgres() {
    postgres = LocalPostgres.start();
  }

  @AfterAll
  static void stopPostgres() {
    postgres.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    Sql.execute(postgres.jdbcUrl(), "drop table if exists t; create table t (n int)");
    proxy = FaultProxy.start(postgres.port());
    proxied = proxy.jdbcUrl(postgres.jdbcUrl());
    connection = DriverManager.getConnection(proxied);
    connection.setAutoCommit(false);
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.abort(Runnable::run);
    proxy.close();
  }

  @Test
  void cutBeforeCommitRollsBack() throws Exception {
    Trap trap = proxy.cutBefore("COMMIT");
    assertThatThrownBy(this::insertAndCommit).isInstanceOf(SQLException.class);
    assertThat(trap.isSprung()).isTrue();
    assertThat(rows()).isEqualTo(0);
  }

  @Test
  void cutAfterCommitLeavesTheClientInDoubtOnce() throws Exception {
    for (int i = 0; i < 10; i++) {
      insertAndCommit();
    }
    proxy.cutAfter("insert into t", "COMMIT");
    assertThatThrownBy(this::insertAndCommit).isInstanceOf(SQLException.class);
    assertThat(rows()).isEqualTo(11);

    Sql.execute(proxied, "BEGIN; insert into t values (1); COMMIT");
    assertThat(rows()).isEqualTo(12);
  }

  @Test
  void heldRequestArrivesOnRelease() throws Exception {
    Trap trap = proxy.holdBefore("COMMIT");
    Future<?> commit = insertAndCommitAside();
    trap.awaitSprung();
    assertThat(rows()).isEqualTo(0);

    trap.release();
    commit.get();
    assertThat(rows()).isEqualTo(1);
  }

  @Test
  void heldReplyKeepsTheClientWaiting() throws Exception {
    Trap trap = proxy.holdAfter("COMMIT");
    Future<?> commit = insertAndCommitAside();
    trap.awaitSprung();
    assertThat(rows()).isEqualTo(1);
    assertThat(commit).isNotDone();

    trap.release();
    commit.get();
  }

  @Test
  void markersMatchInOrderAndAcrossReads() {
    Trap.Search search = new Trap(Trap.Catches.REQUEST, "insert", "COMMIT").newSearch();
    for (String read : new String[] {"COMMIT ins", "ert CO", "MMI"}) {
      assertThat(search.claims(read.getBytes(UTF_8), read.length())).isFalse();
    }
    assertThat(search.claims(new byte[] {'T'}, 1)).isTrue();
  }

  @Test
  void resetBreaksOpenConnectionsOnly() throws Exception {
    proxy.resetAll();
    assertThatThrownBy(this::insertAndCommit).isInstanceOf(SQLException.class);
    assertThat(Sql.value(proxied, "select 1")).isEqualTo("1");
  }

  @Test
  void refusalStopsNewConnectionsUntilHealed() throws Exception {
    proxy.refuse();
    assertThatThrownBy(() -> Sql.value(proxied, "select 1"))
        .hasRootCauseInstanceOf(ConnectException.class);
    insertAndCommit();

    proxy.heal();
    assertThat(Sql.value(proxied, "select count(*) from t")).isEqualTo("1");
  }

  @Test
  void blackHoleAnswersNothingUntilHealed() throws Exception {
    connection.setNetworkTimeout(Runnable::run, 200);
    proxy.blackHole();
    assertThatThrownBy(this::insertAndCommit).hasRootCauseInstanceOf(SocketTimeoutException.class);

    proxy.heal();
    assertThat(Sql.value(proxied, "select count(*) from t")).isEqualTo("0");
  }

  @Test
  void latencyDelaysEachRoundTrip() throws Exception {
    proxy.latency(Duration.ofMillis(100));
    long start = System.nanoTime();
    insertAndCommit();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(200));
  }

  private boolean insertAndCommit() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("insert into t values (1)");
    }
    connection.commit();
    return true;
  }

  private Future<?> insertAndCommitAside() {
    FutureTask<?> task = new FutureTask<>(this::insertAndCommit);
    new Thread(task).start();
    return task;
  }

  private static int rows() throws SQLException {
    return Integer.parseInt(Sql.value(postgres.jdbcUrl(), "select count(*) from t"));
  }
}
