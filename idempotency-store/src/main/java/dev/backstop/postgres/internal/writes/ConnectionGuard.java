package dev.backstop.postgres.internal.writes;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.spi.OwnTransactionException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;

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
  private static final List<Class<?>> LEAD_TO_CONNECTION =
      List.of(ResultSet.class, Array.class, DatabaseMetaData.class);

  private final Connection lent;
  private final PendingWrites pending;
  private final HandlerSettings settings;
  private final @Nullable Catalog sharedUnder;
  private volatile boolean revoked;
  private volatile boolean metLockConflict;
  private volatile @Nullable SQLException violation;
  private volatile @Nullable SQLException lastFailure;

  /** {@code sharedUnder} is the catalog of a shared transaction, and null in any other. */
  public ConnectionGuard(
      Connection connection,
      PendingWrites pending,
      HandlerSettings settings,
      @Nullable Catalog sharedUnder) {
    this.sharedUnder = sharedUnder;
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

  /** What the handler tried and was refused, such as ending the transaction. */
  public @Nullable SQLException violation() {
    return violation;
  }

  /** The failure that last put the transaction beyond use. */
  public @Nullable SQLException lastFailure() {
    return lastFailure;
  }

  /** Whether any failure was over another transaction's locks, even one that was recovered from. */
  public boolean metLockConflict() {
    return metLockConflict;
  }

  /** Notes a failure on the connection, also one that did not pass through the guard. */
  public void remember(Throwable failure) {
    SQLException sql = SqlErrors.innermost(failure);
    SQLException last = lastFailure;
    if (SqlErrors.isLockConflict(failure)) {
      metLockConflict = true;
    }
    // Once a pool or the server has hung up, or a statement has failed, later failures only say so.
    if (sql != null
        && !SqlErrors.isInFailedTransaction(failure)
        && (last == null || !SqlErrors.causesHangUp(last))) {
      lastFailure = sql;
    }
  }

  /** The interface by which a call's result leads to the connection, if it does. */
  private static Optional<Class<?>> wayToConnection(Method method, Object result) {
    Class<?> declared = method.getReturnType();
    if (Statement.class.isAssignableFrom(declared) || LEAD_TO_CONNECTION.contains(declared)) {
      return Optional.of(declared);
    }
    return method.getName().equals("getObject")
        ? LEAD_TO_CONNECTION.stream().filter(type -> type.isInstance(result)).findFirst()
        : Optional.empty();
  }

  /** Whether this call on a result set has the server compute more rows. */
  private static boolean fetches(ResultSet rows, String name, @Nullable Object first)
      throws SQLException {
    if (name.equals("getObject") && first != null) {
      int column = first instanceof Integer index ? index : rows.findColumn((String) first);
      return rows.getMetaData().getColumnType(column) == Types.REF_CURSOR;
    }
    return (name.equals("next") || name.equals("isLast")) && rows.getFetchSize() > 0;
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
      if (target instanceof Array && !name.equals("getResultSet")) {
        return forward(proxy, method, args); // a value, which may outlive the attempt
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
        if (name.equals("getCopyAPI")) {
          return new CopyManager((BaseConnection) proxy);
        }
        if (comesAfterQueuedWrites(proxy, name, first)) {
          pending.run(lent);
        }
        noteSettings(name, text);
        return forward(proxy, method, args);
      } catch (SQLException e) {
        remember(e);
        throw e;
      }
    }

    private boolean comesAfterQueuedWrites(Object proxy, String name, @Nullable Object first)
        throws SQLException {
      return name.startsWith("execute")
          || AFTER_QUEUED_WRITES.contains(name)
          || (target instanceof ResultSet rows && fetches(rows, name, first))
          // All that a CopyManager asks of its connection, just before it starts each COPY.
          || (name.equals("getAutoCommit") && proxy instanceof BaseConnection);
    }

    private void noteSettings(String name, @Nullable SqlText text) throws SQLException {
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
      if (text != null && sharedUnder != null && !SharedSql.allows(text, sharedUnder)) {
        OwnTransactionException why = new OwnTransactionException("this statement");
        SQLException refusal = new SQLException(why.getMessage(), "25000", why);
        violation = refusal;
        throw refusal;
      }
    }

    private @Nullable Object forward(Object proxy, Method method, Object @Nullable [] args)
        throws Throwable {
      try {
        Object result = method.invoke(target, args);
        if (result == null) {
          return null;
        } else if (result instanceof BaseConnection
            && args != null
            && args[0] instanceof Class<?> wanted
            && wanted.isAssignableFrom(BaseConnection.class)) {
          return guard(result, BaseConnection.class, null); // unwrapped to one of its interfaces
        }
        return wayToConnection(method, result)
            .map(type -> guard(result, type, proxy))
            .orElse(result);
      } catch (InvocationTargetException e) {
        throw requireNonNull(e.getCause());
      }
    }
  }
}
