package dev.backstop.postgres.internal.writes;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.database.SqlErrors;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lends a connection to a handler while keeping the end of its transaction out of reach. It runs
 * the handler's queued writes in their turn, and remembers the failures that the handler may
 * swallow.
 */
public final class ConnectionGuard {
  private static final Set<String> AFTER_QUEUED_WRITES =
      Set.of(
          "setSavepoint",
          "releaseSavepoint",
          "rollback",
          "setSchema",
          "getSchema",
          "unwrap",
          "insertRow",
          "updateRow",
          "deleteRow",
          "refreshRow");

  private final Connection lent;
  private final PendingWrites pending;
  private final HandlerSettings settings;
  private volatile boolean revoked;
  private volatile @Nullable SQLException violation;
  private volatile @Nullable SQLException lastFailure;

  public ConnectionGuard(Connection connection, PendingWrites pending, HandlerSettings settings) {
    this.pending = pending;
    this.settings = settings;
    this.lent = (Connection) guard(connection, Connection.class, null);
  }

  public Connection connection() {
    return lent;
  }

  /** From now on, the connection and its statements refuse all work. */
  public void revoke() {
    revoked = true;
  }

  /** The handler's attempt to end the transaction, if it made one. */
  public @Nullable SQLException violation() {
    return violation;
  }

  /** The failure that last put the transaction beyond use. */
  public @Nullable SQLException lastFailure() {
    return lastFailure;
  }

  /** Notes a failure on the connection, also one that did not pass through the guard. */
  public void remember(Throwable failure) {
    SQLException sql = SqlErrors.innermost(failure);
    SQLException last = lastFailure;
    // Once a pool or the server has hung up, or a statement has failed, later failures only say so.
    if (sql != null
        && !SqlErrors.isInFailedTransaction(failure)
        && (last == null || !SqlErrors.causesHangUp(last))) {
      lastFailure = sql;
    }
  }

  private Object guard(Object target, Class<?> type, @Nullable Object madeBy) {
    return Proxy.newProxyInstance(
        getClass().getClassLoader(), new Class<?>[] {type}, new Calls(target, madeBy));
  }

  private SQLException violate(String what) {
    SQLException refusal =
        new SQLException(
            "a handler may not "
                + what
                + ": Backstop ends the transaction. Return to commit, or throw to roll back",
            "2D000");
    violation = refusal;
    return refusal;
  }

  private final class Calls implements InvocationHandler {
    private final Object target;
    private final @Nullable Object madeBy;

    Calls(Object target, @Nullable Object madeBy) {
      this.target = target;
      this.madeBy = madeBy;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // a proxy equals itself alone
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] args)
        throws Throwable {
      String name = method.getName();
      Object first = args == null ? null : args[0];
      if (method.getDeclaringClass() == Object.class) {
        return name.equals("equals") ? proxy == first : method.invoke(target, args);
      }
      if (name.equals("close") && (revoked || target instanceof Connection)) {
        return null; // try-with-resources and libraries close what they are given
      }
      if (revoked) {
        if (name.equals("isClosed")) {
          return true;
        }
        throw new SQLException(
            "this connection's attempt is over: its handler returned or timed out", "55000");
      }
      if (name.equals("getConnection")) {
        return lent;
      }
      if (name.equals("getStatement") && madeBy instanceof Statement) {
        return madeBy;
      }
      if (name.equals("unwrap") && first instanceof Class<?> type && type.isInstance(proxy)) {
        return proxy;
      }
      boolean takesSql =
          name.startsWith("prepare") || name.startsWith("execute") || name.equals("addBatch");
      SqlText text = takesSql && first instanceof String sql ? SqlText.of(sql) : null;
      refuseEnding(name, first, text);
      try {
        prepareFor(name, text);
        return forward(proxy, method, args);
      } catch (SQLException e) {
        remember(e);
        throw e;
      }
    }

    private void prepareFor(String name, @Nullable SqlText text) throws SQLException {
      if (name.startsWith("execute") || AFTER_QUEUED_WRITES.contains(name)) {
        pending.run(lent);
      }
      if (text != null) {
        settings.beforeSql(text);
      } else if (target instanceof Connection) {
        settings.beforeCall(name);
      }
    }

    private void refuseEnding(String name, @Nullable Object first, @Nullable SqlText text)
        throws SQLException {
      if (target instanceof Connection) {
        boolean ends =
            switch (name) {
              case "commit", "abort" -> true;
              case "rollback" -> first == null;
              case "setAutoCommit" -> Objects.equals(first, true);
              default -> false;
            };
        if (ends) {
          throw violate("call " + name);
        }
      }
      if (text != null && text.endsTransaction()) {
        throw violate("run COMMIT or ROLLBACK");
      }
      if (text != null && text.forbidsWriting()) {
        throw violate("make its transaction read-only");
      }
    }

    private @Nullable Object forward(Object proxy, Method method, Object @Nullable [] args)
        throws Throwable {
      try {
        Object result = method.invoke(target, args);
        Class<?> type = method.getReturnType();
        boolean leadsToConnection =
            Statement.class.isAssignableFrom(type)
                || type == ResultSet.class
                || type == DatabaseMetaData.class;
        return result != null && leadsToConnection ? guard(result, type, proxy) : result;
      } catch (InvocationTargetException e) {
        throw requireNonNull(e.getCause());
      }
    }
  }
}
