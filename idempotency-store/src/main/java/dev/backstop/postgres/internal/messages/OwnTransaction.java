package dev.backstop.postgres.internal.messages;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.HandlerConnections.Begun;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Loan;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.writes.ConnectionGuard;
import dev.backstop.postgres.internal.writes.Writes;
import dev.backstop.spi.Claim;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.Settled;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A transaction that belongs to one message, opened by the store or by a framework. */
public final class OwnTransaction implements HandlerTransaction {
  private final Scope scope;
  private final Inbox inbox;
  private final Loan loan;
  private final TransactionOpener.@Nullable Transaction framework;
  private final ConnectionGuard guard;
  private final AtomicBoolean holdsPermit = new AtomicBoolean(true);
  private volatile boolean lost;
  private int passes;
  private long begunForTicket;
  private boolean closed;
  // A framework closes the connection when it ends the transaction, and that is no loss.
  private boolean givenBack;

  private OwnTransaction(
      Scope scope, Inbox inbox, Loan loan, TransactionOpener.@Nullable Transaction framework) {
    this.scope = scope;
    this.inbox = inbox;
    this.loan = loan;
    this.framework = framework;
    this.guard = new ConnectionGuard(loan.connection);
  }

  public static OwnTransaction begin(
      Scope scope, Inbox inbox, @Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException {
    Database database = scope.database();
    Limits limits = scope.messageLimits();
    Begun passed =
        database
            .handlerConnections()
            .acquire(opener == null ? limits : null, patience)
            .orElse(null);
    if (passed != null) {
      OwnTransaction own =
          new OwnTransaction(scope, inbox, database.watch(passed.connection(), limits), null);
      own.passes = passed.passes();
      return own;
    }
    OwnTransaction own = null;
    boolean begun = false;
    try {
      TransactionOpener.Transaction framework = opener == null ? null : opener.open();
      Loan loan =
          framework == null
              ? database.borrow(limits, false)
              : database.watch(framework.connection(), limits);
      own = new OwnTransaction(scope, inbox, loan, framework);
      try (PreparedStatement statement = loan.connection.prepareStatement(limits.statement())) {
        statement.execute();
      }
      begun = true;
      return own;
    } catch (Exception e) {
      throw SqlErrors.translate(e);
    } finally {
      if (own == null) {
        database.handlerConnections().release();
      } else if (!begun) {
        own.close();
      }
    }
  }

  @Override
  public Connection connection() {
    return guard.connection();
  }

  @Override
  public void execute(List<Write> writes) throws SQLException {
    Writes.runEach(guard.connection(), writes, scope.registration().handlerTimeout());
  }

  @Override
  public Result commit(Outcome.Done done) throws Exception {
    SQLException violation = guard.violation();
    if (violation != null) {
      throw violation;
    }
    try {
      if (framework == null) {
        claim(done, true);
      } else {
        commitThrough(framework, done);
      }
      return Result.RECORDED;
    } catch (Exception e) {
      return explain(e, done.claim());
    }
  }

  private void claim(Outcome.Done done, boolean andCommit) throws SQLException {
    guard.revoke();
    Writes.runEach(loan.connection, done.writes(), scope.registration().handlerTimeout());
    if (done.fenced() == null) {
      long ticket = andCommit ? scope.database().handlerConnections().lastTicket(passes) : 0;
      Inbox.Then commit = ticket == 0 ? Inbox.Then.COMMIT : Inbox.Then.COMMIT_AND_BEGIN;
      inbox.claimOrRaise(loan.connection, done.claim(), andCommit ? commit : Inbox.Then.NOTHING);
      begunForTicket = ticket;
      return;
    }
    try (Transaction tx = new Transaction(scope.database(), loan.connection, List.of())) {
      if (!tx.handle()
          .select("select current_setting('backstop.began', true) is not distinct from 'on'")
          .mapTo(Boolean.class)
          .one()) {
        throw ended();
      }
      Result result = Settlement.settle(scope, inbox, tx, List.of(done)).get(0);
      if (result != Result.RECORDED) {
        throw new NotRecorded(result);
      }
      tx.usualPlans().connection(); // deferred triggers are the user's SQL
    }
    if (andCommit) {
      loan.connection.commit();
    }
  }

  private void commitThrough(TransactionOpener.Transaction owner, Outcome.Done done)
      throws Exception {
    try {
      owner.commit(
          () -> {
            try {
              claim(done, false);
            } catch (SQLException e) {
              throw new ClaimFailed(e);
            }
          });
    } catch (ClaimFailed e) {
      throw e.failure;
    } finally {
      givenBack = true;
      loan.forget();
    }
  }

  private Result explain(Exception failure, Claim claim) throws Exception {
    lost = SqlErrors.isOutage(failure) || lost();
    if (failure instanceof NotRecorded notRecorded) {
      return notRecorded.result;
    }
    if (inbox.lostToTwin(failure)) {
      close();
      Map<UUID, Settled> winners =
          scope.database().lookUp(Limits.SHORT, tx -> inbox.winners(tx, Set.of(claim.hash())));
      return requireNonNull(winners.get(claim.hash())).against(claim);
    }
    if (inbox.transactionWasEnded(failure)) {
      throw ended();
    }
    if (SqlErrors.isInFailedTransaction(failure)) {
      throw new SQLException(
          "the handler went on after a failed statement, which had rolled its transaction back; use a savepoint to recover",
          SqlErrors.innermost(failure));
    }
    throw failure;
  }

  private static IllegalStateException ended() {
    return new IllegalStateException(
        "the handler ended its transaction behind Backstop's back, so some of its writes may be committed");
  }

  @Override
  public boolean lost() {
    SQLException failure = guard.lastFailure();
    return lost
        || (!closed && connectionClosed())
        || (failure != null && SqlErrors.isOutage(failure));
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
    if (lost) {
      loan.abort();
    } else if (begunForTicket != 0) {
      passOn();
      return;
    }
    if (framework == null) {
      loan.close();
    } else {
      loan.forget();
      framework.close();
    }
    releasePermit();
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

  /** Carries a checked failure through a framework. */
  private static final class ClaimFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    final SQLException failure;

    ClaimFailed(SQLException failure) {
      super(failure);
      this.failure = failure;
    }
  }

  /** Makes a framework roll back. */
  private static final class NotRecorded extends RuntimeException {
    private static final long serialVersionUID = 1;

    final Result result;

    NotRecorded(Result result) {
      super(result.name(), null, false, false);
      this.result = result;
    }
  }
}
