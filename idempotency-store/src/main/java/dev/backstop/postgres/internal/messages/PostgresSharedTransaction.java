package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.writes.CatalogCache;
import dev.backstop.postgres.internal.writes.SharedSql;
import dev.backstop.spi.OpenTransaction;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.OwnTransactionException;
import dev.backstop.spi.Result;
import dev.backstop.spi.SharedTransaction;
import dev.backstop.spi.TransactionOpener;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the messages of one transaction apart, as their commits would. */
public final class PostgresSharedTransaction implements SharedTransaction {
  private final LentTransaction lent;
  private final OwnTransaction ending;
  private final TransactionOpener.@Nullable Boundary framework;

  private PostgresSharedTransaction(Scope scope, Inbox inbox, LentTransaction lent) {
    this.lent = lent;
    this.ending = new OwnTransaction(scope, inbox, lent);
    this.framework = lent.framework == null ? null : lent.framework.share();
    if (framework != null && framework.hidesSql() && !SharedSql.allowsHiddenSql(lent.catalog)) {
      throw new OwnTransactionException("a trigger that JPA's statements may reach");
    }
  }

  /** See {@link dev.backstop.spi.ConsumerStore#beginShared}. */
  public static SharedTransaction begin(
      Scope scope,
      Inbox inbox,
      CatalogCache catalogs,
      @Nullable TransactionOpener opener,
      Duration patience)
      throws InterruptedException {
    LentTransaction lent = LentTransaction.begin(scope, catalogs, opener, patience, Lending.SHARED);
    try {
      return new PostgresSharedTransaction(scope, inbox, lent);
    } catch (RuntimeException e) {
      lent.close();
      throw e;
    }
  }

  @Override
  public OpenTransaction lent() {
    return lent;
  }

  @Override
  public boolean endMessage(boolean nextRepeatsKey) throws Exception {
    try {
      lent.refuseViolation();
      if (framework != null && !framework.endMessage(nextRepeatsKey)) {
        return false;
      }
      lent.execute(List.of());
      lent.refuseViolation();
      if (lent.hasFailed()) {
        throw new SQLException("the handler went on after a failed statement");
      } else if (!lent.settings.allowAnotherMessage()) {
        return false;
      }
      lent.lendAgain();
      lent.settings.endMessageIfNeeded();
      return true;
    } catch (Exception e) {
      throw lent.explain(e);
    }
  }

  @Override
  public List<Result> commitAll(List<Outcome.Done> outcomes) throws Exception {
    return ending.commitAll(outcomes, List.of());
  }

  @Override
  public boolean metLockConflict(Throwable failure) {
    return lent.metLockConflict() || SqlErrors.isLockConflict(failure);
  }
}
