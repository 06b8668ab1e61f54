package dev.backstop.postgres.internal.writes;

import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Notes what a handler changes about its connection, and puts it back before anyone else gets it.
 * Thread-safe.
 */
public final class HandlerSettings {
  private final Connection connection;
  private final UserCode code;
  private final DeferredConstraints constraints;
  private final List<Write> liftLockTimeout;
  private final ReentrantLock lock = new ReentrantLock();
  private final SavedSettings saved = new SavedSettings();
  private final Deque<Undo> undoInDriver = new ArrayDeque<>();
  private volatile boolean mayLast;
  private volatile boolean spoiled;
  private volatile boolean choseLockTimeout;

  private interface Undo {
    void run() throws SQLException;
  }

  /** For a transaction in which the handler has run nothing yet. */
  public HandlerSettings(Connection connection, Catalog catalog) throws SQLException {
    this.connection = connection;
    this.code = catalog.code;
    this.constraints = catalog.constraints;
    this.liftLockTimeout = catalog.liftLockTimeout;
    this.mayLast = !code.lastingSettings().isEmpty();
    saved.save(connection, code.settings());
  }

  void beforeSql(SqlText text) throws SQLException {
    if (code.spoilsSession(text)) {
      spoiled = true;
    }
    if (!text.settings().lasting().isEmpty()) {
      mayLast = true;
    }
    // Also before a local change, which would hide the value that a lasting one replaces.
    save(text.settings().names());
    if (code.catchesLockErrors(text) && !choseLockTimeout) {
      // Each time, since a rollback to a savepoint may have brought Backstop's limit back.
      Writes.runAll(connection, liftLockTimeout);
    }
    if (text.settings().names().contains("lock_timeout")) {
      choseLockTimeout = true;
    }
  }

  /** Before a method of {@link Connection} with this name. */
  void beforeCall(String method) throws SQLException {
    switch (method) {
      case "setSchema" -> saveLasting("search_path");
      case "setClientInfo" -> saveLasting("application_name");
      case "setNetworkTimeout" -> {
        int millis = connection.getNetworkTimeout();
        onRestore(() -> connection.setNetworkTimeout(Runnable::run, millis));
      }
      case "setHoldability" -> {
        int holdability = connection.getHoldability();
        onRestore(() -> connection.setHoldability(holdability));
      }
      case "setTypeMap" -> {
        Map<String, Class<?>> types = connection.getTypeMap();
        onRestore(() -> connection.setTypeMap(types));
      }
      default -> {
        // The driver refuses the other setters inside a transaction, or ignores them.
      }
    }
  }

  /** Whether a setting may have changed that cannot be put back, since its name is unknown. */
  public boolean spoiled() {
    return spoiled;
  }

  /** Puts the server's settings back, just before a commit. A rollback does that by itself. */
  public void restoreInServer() throws SQLException {
    lock.lock();
    try {
      if (mayLast) {
        // Deferred triggers may read the handler's settings, and may change some.
        List<Write> statements = List.of(DeferredConstraints.CHECK_NOW, saved.restore());
        Writes.runAll(connection, statements);
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * Stands for a commit between two messages of one transaction: runs the deferred checks, and puts
   * settings and constraints back as they were.
   */
  public void endMessage() throws SQLException {
    lock.lock();
    try {
      // Whatever the catalog says, which may be a moment older than a new constraint.
      List<Write> statements = new ArrayList<>(List.of(DeferredConstraints.CHECK_NOW));
      if (!saved.isEmpty()) {
        statements.add(saved.restore());
      }
      statements.addAll(constraints.asDeclared());
      Writes.runAll(connection, statements);
      restoreInDriver();
    } finally {
      lock.unlock();
    }
  }

  /** Like {@link #endMessage}, with no round trip where the catalog shows nothing to do. */
  public void endMessageIfNeeded() throws SQLException {
    lock.lock();
    try {
      if (constraints.any() || !saved.isEmpty()) {
        endMessage();
      } else {
        restoreInDriver();
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * Whether {@link #endMessage} leaves the transaction as a new one would be, but for its writes.
   */
  public boolean allowAnotherMessage() {
    return !spoiled && constraints.restorable();
  }

  /** Puts the driver's settings back, however the transaction ends. */
  public void restoreInDriver() {
    lock.lock();
    try {
      while (!undoInDriver.isEmpty()) {
        undoInDriver.pop().run();
      }
    } catch (SQLException e) {
      spoiled = true;
    } finally {
      lock.unlock();
    }
  }

  private void saveLasting(String name) throws SQLException {
    mayLast = true;
    save(Set.of(name));
  }

  private void save(Set<String> names) throws SQLException {
    lock.lock();
    try {
      saved.save(connection, names);
    } finally {
      lock.unlock();
    }
  }

  private void onRestore(Undo undo) {
    lock.lock();
    try {
      undoInDriver.push(undo);
    } finally {
      lock.unlock();
    }
  }
}
