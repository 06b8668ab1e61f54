package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.HandlerConnections.Begun;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Loan;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.writes.Catalog;
import dev.backstop.postgres.internal.writes.CatalogCache;
import dev.backstop.postgres.internal.writes.ConnectionGuard;
import dev.backstop.postgres.internal.writes.HandlerSettings;
import dev.backstop.postgres.internal.writes.PendingWrites;
import dev.backstop.spi.OpenTransaction;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.AutoSave;

/**
 * The life of a transaction that a handler works in, whether the store or a framework has opened
 * it: the loan of its connection, its queued writes, and its rollback. It cannot commit.
 */
final class LentTransaction implements OpenTransaction {
  final Loan loan;
  final TransactionOpener.@Nullable Transaction framework;
  final HandlerSettings settings;
  final Catalog catalog;
  private final Scope scope;
  private final PendingWrites pending;
  private final Lending lending;
  private final AtomicBoolean holdsPermit = new AtomicBoolean(true);
  private final int passes;
  private volatile ConnectionGuard guard;
  private volatile boolean lost;
  private long begunForTicket;
  private boolean closed;

  // A framework closes the connection when it ends the transaction, and that is no loss.
  private boolean givenBack;

  private LentTransaction(
      Scope scope,
      Catalog catalog,
      Loan loan,
      TransactionOpener.@Nullable Transaction framework,
      int passes,
      Lending lending)
      throws SQLException {
    this.scope = scope;
    this.loan = loan;
    this.framework = framework;
    this.passes = passes;
    this.lending = lending;
    this.catalog = catalog;
    this.pending =
        new PendingWrites(
            lending.sending,
            scope.registration().handlerTimeout(),
            framework == null ? () -> {} : framework::flush);
    this.settings = new HandlerSettings(loan.connection, catalog);
    this.guard = newGuard();
  }

  /** See {@link dev.backstop.spi.ConsumerStore#begin}. */
  static LentTransaction begin(
      Scope scope,
      CatalogCache catalogs,
      @Nullable TransactionOpener opener,
      Duration patience,
      Lending lending)
      throws InterruptedException {
    Database database = scope.database();
    Limits limits = lending.limits(scope);
    Begun passed =
        database
            .handlerConnections()
            .acquire(opener == null ? limits : null, patience)
            .orElse(null);
    TransactionOpener.Transaction framework = null;
    Loan loan = null;
    boolean begun = false;
    try {
      if (passed != null) {
        loan = database.watch(passed.connection(), limits);
      } else {
        framework = opener == null ? null : database.poolQueue().take(opener::open);
        loan =
            framework == null
                ? database.borrow(limits, false)
                : database.watch(framework.connection(), limits);
        String preamble = String.join(";", database.preamble(limits, true));
        try (PreparedStatement statement = loan.connection.prepareStatement(preamble)) {
          statement.execute();
        }
      }
      Catalog catalog =
          lending.catalog(catalogs, new Transaction(database, loan.connection, List.of()));
      LentTransaction own =
          new LentTransaction(
              scope, catalog, loan, framework, passed == null ? 0 : passed.passes(), lending);
      if (framework != null) {
        framework.use(own.guard.connection());
      }
      begun = true;
      return own;
    } catch (Exception e) {
      throw SqlErrors.translate(e);
    } finally {
      if (!begun) {
        giveBack(loan, framework);
        database.handlerConnections().release();
      }
    }
  }

  @Override
  public Connection connection() throws SQLException {
    pending.run(guard.connection());
    return guard.connection();
  }

  @Override
  public void execute(List<Write> writes) throws SQLException {
    pending.add(writes);
    pending.run(guard.connection());
  }

  @Override
  public void queue(Write write) {
    pending.add(List.of(write));
  }

  /** For Backstop's own statements in it. */
  Transaction statements() {
    return new Transaction(scope.database(), loan.connection, List.of());
  }

  /** Throws if the handler has done what forbids a commit, such as trying to end it. */
  void refuseViolation() throws SQLException {
    SQLException violation = guard.violation();
    if (violation != null) {
      throw violation;
    } else if (lending == Lending.SHARED && guard.metLockConflict()) {
      throw new SQLException("the handler caught a lock error that other messages may have caused");
    }
  }

  /** From now on, the handler's connection refuses all work. */
  void revoke() {
    guard.revoke();
  }

  /** Takes the connection from one handler, whose threads may have kept it, for the next. */
  void lendAgain() {
    guard.revoke();
    guard = newGuard();
    if (framework != null) {
      framework.use(guard.connection());
    }
  }

  /** See {@link ConnectionGuard#metLockConflict}. */
  boolean metLockConflict() {
    return guard.metLockConflict();
  }

  private ConnectionGuard newGuard() {
    return new ConnectionGuard(
        loan.connection, pending, settings, lending == Lending.SHARED ? catalog : null);
  }

  /** Zero if the commit is not to begin the next handler's transaction. */
  long ticketToPassOn() throws SQLException {
    long ticket = settings.spoiled() ? 0 : scope.database().handlerConnections().lastTicket(passes);
    // With autosave, the driver would look for its savepoint in the new transaction.
    return ticket != 0
            && loan.connection.isWrapperFor(PGConnection.class)
            && loan.connection.unwrap(PGConnection.class).getAutosave() == AutoSave.NEVER
        ? ticket
        : 0;
  }

  /** The commit has begun the transaction of the handler with this ticket, unless that is zero. */
  void begunFor(long ticket) {
    begunForTicket = ticket;
  }

  /** The framework has ended it, and may have closed the connection. */
  void givenBack() {
    givenBack = true;
    loan.forget();
  }

  void discardIfSpoiled() {
    if (settings.spoiled()) {
      loan.abort();
    }
  }

  /** Notes a failure of its last statements, and gives it in words for the handler's author. */
  Exception explain(Exception failure) {
    guard.remember(failure);
    lost = SqlErrors.isOutage(failure) || lost();
    return SqlErrors.isInFailedTransaction(failure)
        ? new SQLException(
            "the handler went on after a failed statement, which had rolled its transaction back; use a savepoint to recover",
            SqlErrors.innermost(failure))
        : failure;
  }

  @Override
  public boolean lost() {
    SQLException failure = guard.lastFailure();
    boolean hungUp = failure != null && SqlErrors.causesHangUp(failure);
    return lost
        || (!closed && !hungUp && connectionClosed())
        || (failure != null && SqlErrors.isOutage(failure));
  }

  @Override
  public boolean hasFailed() {
    try {
      // The driver knows even of a statement that Hibernate ran past the guard.
      return loan.connection.unwrap(BaseConnection.class).getTransactionState()
          == TransactionState.FAILED;
    } catch (SQLException closedOrHidden) {
      return true;
    }
  }

  private boolean connectionClosed() {
    if (givenBack) {
      return loan.aborted();
    }
    try {
      return loan.connection.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  @Override
  public void abort() {
    guard.revoke();
    loan.abort();
    // The handler's thread may never come back to do this.
    loan.close();
    releasePermit();
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    lost = lost();
    closed = true;
    guard.revoke();
    settings.restoreInDriver();
    if (lost) {
      loan.abort();
    } else if (begunForTicket != 0) {
      passOn();
      return;
    }
    giveBack(loan, framework);
    releasePermit();
  }

  private static void giveBack(
      @Nullable Loan loan, TransactionOpener.@Nullable Transaction framework) {
    if (framework != null) {
      if (loan != null) {
        loan.forget();
      }
      framework.close();
    } else if (loan != null) {
      loan.close();
    }
  }

  /** Only after a commit, when no timeout can abort the attempt any more. */
  private void passOn() {
    Database database = scope.database();
    loan.forget();
    Begun begun = new Begun(loan.connection, scope.messageLimits(), passes + 1);
    if (!database.handlerConnections().passOn(begun, begunForTicket)) {
      database.watch(loan.connection, Limits.SHORT).close();
      releasePermit();
    }
  }

  private void releasePermit() {
    if (holdsPermit.getAndSet(false)) {
      scope.database().handlerConnections().release();
    }
  }
}
