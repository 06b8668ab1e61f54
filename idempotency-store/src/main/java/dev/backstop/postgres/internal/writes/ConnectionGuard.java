package dev.backstop.postgres.internal.writes;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lends a connection to a handler while keeping the end of its transaction out of reach, and
 * remembers the failures that the handler may swallow.
 */
public final class ConnectionGuard {
  private final Connection lent;
  private volatile boolean revoked;
  private volatile @Nullable SQLException violation;
  private volatile @Nullable SQLException lastFailure;

  public ConnectionGuard(Connection connection) {
    this.lent = (Connection) guard(connection, Connection.class);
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

  private Object guard(Object target, Class<?> type) {
    return Proxy.newProxyInstance(
        getClass().getClassLoader(), new Class<?>[] {type}, new Calls(target));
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

    Calls(Object target) {
      this.target = target;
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
      if (name.equals("unwrap") && first instanceof Class<?> type && type.isInstance(proxy)) {
        return proxy;
      }
      refuseEnding(name, first);
      return forward(method, args);
    }

    private void refuseEnding(String name, @Nullable Object first) throws SQLException {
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
      boolean takesSql =
          name.startsWith("prepare") || name.startsWith("execute") || name.equals("addBatch");
      if (takesSql && first instanceof String sql && SqlText.of(sql).endsTransaction()) {
        throw violate("run COMMIT or ROLLBACK");
      }
    }

    private @Nullable Object forward(Method method, Object @Nullable [] args) throws Throwable {
      try {
        Object result = method.invoke(target, args);
        Class<?> type = method.getReturnType();
        boolean leadsToConnection =
            Statement.class.isAssignableFrom(type) || type == DatabaseMetaData.class;
        return result != null && leadsToConnection ? guard(result, type) : result;
      } catch (InvocationTargetException e) {
        // 25P02 only says that an earlier statement failed.
        if (e.getCause() instanceof SQLException failure
            && !"25P02".equals(failure.getSQLState())) {
          lastFailure = failure;
        }
        throw requireNonNull(e.getCause());
      }
    }
  }
}
