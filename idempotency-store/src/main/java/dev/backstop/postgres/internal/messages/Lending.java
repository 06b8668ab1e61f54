package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.writes.Catalog;
import dev.backstop.postgres.internal.writes.CatalogCache;
import dev.backstop.postgres.internal.writes.PendingWrites;
import dev.backstop.postgres.internal.writes.Writes;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** For whom a transaction is lent, and what follows from that. */
public enum Lending {
  /** One message, whose failed write is named. */
  ONE_MESSAGE(Writes::runEach),
  /** A batch handler. */
  BATCH(Writes::runTogether),
  /** Several messages in turn. One that fails runs again by itself, so nothing need be named. */
  SHARED(Writes::runTogether) {
    @Override
    Limits limits(Scope scope) {
      // It gives way before PostgreSQL looks for a deadlock, which another might lose.
      Limits alone = scope.messageLimits();
      return new Limits(
          Collections.min(List.of(alone.lock(), Duration.ofMillis(250))), alone.total());
    }

    @Override
    Catalog catalog(CatalogCache catalogs, Transaction tx) throws SQLException {
      return catalogs.current(tx);
    }
  };

  @SuppressWarnings("ImmutableEnumChecker") // a static method
  final PendingWrites.Sending sending;

  Lending(PendingWrites.Sending sending) {
    this.sending = sending;
  }

  Limits limits(Scope scope) {
    return scope.messageLimits();
  }

  Catalog catalog(CatalogCache catalogs, Transaction tx) throws SQLException {
    return catalogs.recent(tx);
  }
}
