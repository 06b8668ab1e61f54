package dev.backstop.postgres.internal;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.journal.PostgresJournal;
import dev.backstop.postgres.internal.messages.DueKeys;
import dev.backstop.postgres.internal.messages.GroupCommit;
import dev.backstop.postgres.internal.messages.Inbox;
import dev.backstop.postgres.internal.messages.Lending;
import dev.backstop.postgres.internal.messages.OwnTransaction;
import dev.backstop.postgres.internal.messages.PostgresLeases;
import dev.backstop.postgres.internal.messages.PostgresSharedTransaction;
import dev.backstop.postgres.internal.outbox.PostgresOutbox;
import dev.backstop.postgres.internal.ratelimits.PostgresRateLimits;
import dev.backstop.postgres.internal.replay.PostgresReplays;
import dev.backstop.postgres.internal.upkeep.Membership;
import dev.backstop.postgres.internal.upkeep.PostgresUpkeep;
import dev.backstop.postgres.internal.upkeep.ServerWatch;
import dev.backstop.postgres.internal.writes.CatalogCache;
import dev.backstop.postgres.internal.writes.Writes;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.GroupResult;
import dev.backstop.spi.GroupTry;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Journal;
import dev.backstop.spi.Leases;
import dev.backstop.spi.OutboxStore;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.RateLimits;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Result;
import dev.backstop.spi.SharedTransaction;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Upkeep;
import dev.backstop.spi.Write;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One consumer instance's view of the database. */
public final class PostgresConsumerStore implements ConsumerStore {
  private final Scope scope;
  private final Inbox inbox;
  private final CatalogCache catalogs;
  private final GroupCommit groups;
  private final Leases leases;
  private final PostgresJournal journal;
  private final OutboxStore outbox;
  private final Upkeep upkeep;
  private final Replays replays;

  private PostgresConsumerStore(Scope scope, ServerWatch serverWatch) {
    this.scope = scope;
    this.inbox = new Inbox(scope);
    this.catalogs = new CatalogCache();
    this.groups = new GroupCommit(scope, inbox, catalogs);
    DueKeys dueKeys = new DueKeys(scope);
    this.leases = new PostgresLeases(scope, dueKeys);
    this.journal = new PostgresJournal(scope);
    this.outbox = new PostgresOutbox(scope);
    UUID instanceId = UUID.randomUUID();
    this.replays = new PostgresReplays(scope, instanceId, catalogs);
    this.upkeep = new PostgresUpkeep(scope, instanceId, journal, dueKeys, serverWatch);
  }

  /** Gives an instance access to its consumer's state. */
  public static ConsumerStore register(
      Database database, ServerWatch serverWatch, Registration registration) {
    return new PostgresConsumerStore(Membership.register(database, registration), serverWatch);
  }

  @Override
  public Hashes hashes() {
    return new Hashes(scope.firstName());
  }

  @Override
  public Lookup lookUp(Collection<UUID> inboxHashes, Collection<UUID> keyHashes) {
    return scope.database().lookUp(Limits.SHORT, tx -> inbox.lookUp(tx, inboxHashes, keyHashes));
  }

  @Override
  public Write write(String sql, @Nullable Object[] args) {
    return Writes.check(sql, args);
  }

  @Override
  public GroupResult commitGroup(List<Outcome> group, GroupTry how) {
    return groups.commitGroup(group, how);
  }

  @Override
  public Result commitAlone(Outcome outcome) {
    return groups.commitAlone(outcome);
  }

  @Override
  public HandlerTransaction begin(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException {
    return OwnTransaction.begin(scope, inbox, catalogs, opener, patience, Lending.ONE_MESSAGE);
  }

  @Override
  public HandlerTransaction beginBatch(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException {
    return OwnTransaction.begin(scope, inbox, catalogs, opener, patience, Lending.BATCH);
  }

  @Override
  public SharedTransaction beginShared(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException {
    return PostgresSharedTransaction.begin(scope, inbox, catalogs, opener, patience);
  }

  @Override
  public long nowMillis() {
    return scope.clock().nowMillis();
  }

  @Override
  public void skipTime(Duration time) {
    scope.clock().skip(scope.database(), scope.consumerId(), time);
  }

  @Override
  public Leases leases() {
    return leases;
  }

  @Override
  public Journal journal() {
    return journal;
  }

  @Override
  public RateLimits rateLimits() {
    return new PostgresRateLimits(scope.database());
  }

  @Override
  public OutboxStore outbox() {
    return outbox;
  }

  @Override
  public Replays replays() {
    return replays;
  }

  @Override
  public Upkeep upkeep() {
    return upkeep;
  }
}
