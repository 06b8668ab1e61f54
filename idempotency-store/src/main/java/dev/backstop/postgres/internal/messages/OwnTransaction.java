package dev.backstop.postgres.internal.messages;

import dev.backstop.PermanentException;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Loan;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.writes.CatalogCache;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.OpenTransaction;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Write;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Commits the transaction of one message or one batch, together with its claims. */
public final class OwnTransaction implements HandlerTransaction {
  private final Scope scope;
  private final Inbox inbox;
  private final LentTransaction lent;
  private @Nullable Loan fence;

  OwnTransaction(Scope scope, Inbox inbox, LentTransaction lent) {
    this.scope = scope;
    this.inbox = inbox;
    this.lent = lent;
  }

  /** See {@link dev.backstop.spi.ConsumerStore#begin}. */
  public static OwnTransaction begin(
      Scope scope,
      Inbox inbox,
      CatalogCache catalogs,
      @Nullable TransactionOpener opener,
      Duration patience,
      Lending lending)
      throws InterruptedException {
    return new OwnTransaction(
        scope, inbox, LentTransaction.begin(scope, catalogs, opener, patience, lending));
  }

  @Override
  public OpenTransaction lent() {
    return lent;
  }

  @Override
  public Result commit(Outcome.Done done) throws Exception {
    try {
      return commit(done.writes(), andCommit -> claim(done, andCommit))
          .orElse(List.of(Result.RECORDED))
          .get(0);
    } catch (Exception e) {
      if (!inbox.lostToTwin(e)) {
        throw e;
      }
      lent.close();
      return scope.database().lookUp(Limits.SHORT, tx -> inbox.resultOfLost(tx, done.claim()));
    }
  }

  @Override
  public List<Result> commitAll(List<Outcome.Done> outcomes, List<Write> writes) throws Exception {
    return commit(writes, andCommit -> settle(outcomes, andCommit))
        .orElseGet(() -> Collections.nCopies(outcomes.size(), Result.RECORDED));
  }

  /** The last work in the transaction. It throws unless every claim wins. */
  private interface Claims {
    void make(boolean andCommit) throws SQLException;
  }

  /** Empty if it has committed; otherwise the results, of which some lost. */
  private Optional<List<Result>> commit(List<Write> writes, Claims claims) throws Exception {
    lent.refuseViolation();
    lent.settings.restoreInDriver();
    Claims last =
        andCommit -> {
          finishWriting(writes);
          claims.make(andCommit);
        };
    try {
      if (lent.framework == null) {
        last.make(true);
        lent.discardIfSpoiled();
      } else {
        commitThrough(lent.framework, last);
      }
      return Optional.empty();
    } catch (NotRecorded e) {
      return Optional.of(e.results);
    } catch (Exception e) {
      Exception explained = lent.explain(e);
      throw inbox.transactionWasEnded(e) ? ended() : explained;
    } finally {
      releaseFence();
    }
  }

  private void finishWriting(List<Write> writes) throws SQLException {
    try {
      lent.execute(writes);
    } finally {
      lent.revoke();
    }
    lent.refuseViolation();
    lent.settings.restoreInServer();
  }

  private void claim(Outcome.Done done, boolean andCommit) throws SQLException {
    // Citus would commit a single row's claim in one phase, and its errors do not name the table.
    if (done.fenced() != null || scope.database().topology().isDistributed()) {
      settle(List.of(done), andCommit);
      return;
    }
    long ticket = andCommit ? lent.ticketToPassOn() : 0;
    Inbox.Then commit = ticket == 0 ? Inbox.Then.COMMIT : Inbox.Then.COMMIT_AND_BEGIN;
    inbox.claimOrRaise(lent.loan.connection, done.claim(), andCommit ? commit : Inbox.Then.NOTHING);
    lent.begunFor(ticket);
  }

  private void settle(List<Outcome.Done> outcomes, boolean andCommit) throws SQLException {
    Transaction tx = lent.statements();
    List<Result> results;
    try {
      boolean fenced = outcomes.stream().anyMatch(done -> done.fenced() != null);
      Transaction locks = hasOneSnapshot(tx) && fenced ? beginFence() : tx;
      results = Settlement.settle(scope, inbox, locks, tx, List.copyOf(outcomes));
      tx.usualPlans().connection(); // deferred triggers are the user's SQL
    } catch (SQLException | RuntimeException e) {
      if (SqlErrors.isSerializationFailure(e)) {
        throw SqlErrors.translate(e); // over Backstop's rows, so no attempt is spent
      }
      throw e;
    }
    if (!results.stream().allMatch(Result.RECORDED::equals)) {
      throw new NotRecorded(results);
    } else if (andCommit) {
      scope.database().topology().commit(lent.loan.connection);
    }
  }

  /** Also makes sure that this is still the transaction that Backstop began. */
  private static boolean hasOneSnapshot(Transaction tx) throws SQLException {
    return tx.sql("server.handler_transaction")
        .one(
            row -> {
              if (!row.getBoolean("began")) {
                throw ended();
              }
              return row.getBoolean("one_snapshot");
            });
  }

  /**
   * A transaction with one snapshot cannot lock a key row whose lease was renewed after it. So a
   * second one checks the lease and holds the lock until this one has ended, and changes nothing.
   */
  private Transaction beginFence() {
    Limits limits = scope.messageLimits();
    try {
      fence = scope.database().borrow(limits, false);
    } catch (SQLException e) {
      throw SqlErrors.translate(e);
    }
    return new Transaction(
        scope.database(), fence.connection, scope.database().preamble(limits, false));
  }

  private void releaseFence() {
    if (fence != null) {
      fence.close();
    }
  }

  private void commitThrough(TransactionOpener.Transaction owner, Claims claims) throws Exception {
    try {
      owner.commit(
          () -> {
            try {
              claims.make(false);
            } catch (SQLException e) {
              throw new ClaimFailed(e);
            }
          },
          lent::discardIfSpoiled);
    } catch (ClaimFailed e) {
      throw e.failure;
    } finally {
      lent.givenBack();
    }
    // The framework may have cleared the warning by which Citus says that a worker was missed.
    scope.database().topology().awaitCommits();
  }

  private static PermanentException ended() {
    return new PermanentException(
        "the handler ended its transaction behind Backstop's back or ran RESET ALL, so some of its writes may be committed");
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

    final transient List<Result> results;

    NotRecorded(List<Result> results) {
      super("a claim was lost", null, false, false);
      this.results = results;
    }
  }
}
