package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.Ordering;
import dev.backstop.Origin;
import dev.backstop.WhenOvertaken;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.InboxRow;
import dev.backstop.spi.Journal;
import dev.backstop.spi.Leases;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Reservation;
import dev.backstop.spi.Result;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Standing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The store's tables in memory, with what operators do to them. */
final class ModelStore implements SharedStore {
  final Map<UUID, InboxRow> inbox = new HashMap<>();
  final Map<UUID, Reservation> reservations = new HashMap<>();
  final Map<UUID, ModelKey> keys = new LinkedHashMap<>();
  final Map<UUID, ModelMessage> messages = new LinkedHashMap<>();
  final List<ModelJournal.Entry> steps = new ArrayList<>();
  final Map<UUID, Finish> finishes = new HashMap<>();
  final Map<Long, ModelReplay> replays = new LinkedHashMap<>();
  long intakeHeldUntil;
  long now;
  boolean blocking;
  boolean replaysOvertaken;

  private final Map<String, Instance> instances = new LinkedHashMap<>();
  private long lastId;

  /** The rest of an inbox row, which only replays read. */
  record Finish(Standing standing, long minute) {}

  /** A key row, with its messages in order. */
  static final class ModelKey {
    final List<ModelMessage> messages = new ArrayList<>();
    Long dueAt;
    UUID lease;
    long readThrough;

    ModelMessage firstParked() {
      return messages.stream().filter(message -> !message.dead).findFirst().orElse(null);
    }

    boolean hasDeadLetterBefore(ModelMessage later) {
      return messages.stream().anyMatch(message -> message.dead && message.id < later.id);
    }
  }

  /** A row of the message table. */
  static final class ModelMessage {
    final long id;
    final Inbound.Live received;
    final Set<String> calls = new HashSet<>();
    final Set<Risk> risks = EnumSet.noneOf(Risk.class);
    final Set<Risk> acceptedRisks = EnumSet.noneOf(Risk.class);
    boolean dead;
    boolean hasDied;
    boolean watched;
    boolean needsFix;
    boolean overtaken;
    long dueAt;
    long redriveId;
    int attempts;
    int attemptsBefore;
    int strikes;
    Long waitingSince;
    UUID inboxHash;
    UUID rivalHash;
    UUID effectsHash;
    UUID struckLease;
    UUID startedLease;
    FailureKind kind;
    final Set<String> failedVersions = new HashSet<>();
    long failedAt;
    long deferredUntil;
    int redrives;
    UUID reprocessOf;

    /** A simulated key keeps its partition, and no clock runs backwards, so offsets decide. */
    boolean cameBefore(Inbound other) {
      return received.message().origin().offset().orElse(0)
          <= other.message().origin().offset().orElse(0);
    }

    void redrive(long byRedrive, long now) {
      dead = false;
      redriveId = byRedrive;
      redrives++;
      dueAt = now;
      waitingSince = null;
      strikes = Math.min(strikes, 1);
    }

    ModelMessage(long id, Inbound.Live received, long now) {
      this.id = id;
      this.received = received;
      this.dueAt = now;
    }
  }

  @Override
  public Access register(Registration registration) {
    return new Instance(registration);
  }

  @Override
  public void tick(Set<String> beating) {
    now++;
    beating.stream().map(instances::get).forEach(instance -> instance.seenAt = now);
  }

  @Override
  public List<Row> rows() {
    return messages.values().stream()
        .map(
            message ->
                new Row(
                    message.received.message().origin(),
                    message.dead,
                    message.kind,
                    message.attempts,
                    message.strikes,
                    message.dead && message.needsFix,
                    message.dead ? openRisks(message) : Set.of(),
                    message.reprocessOf != null))
        .toList();
  }

  @Override
  public void markFixed(Origin deadLetter) {
    find(deadLetter).needsFix = false;
  }

  @Override
  public void approve(Origin deadLetter, Risk risk) {
    find(deadLetter).acceptedRisks.add(risk);
  }

  @Override
  public void discard(Origin deadLetter) {
    ModelMessage message = find(deadLetter);
    delete(message);
    revive(message.inboxHash, Standing.DISCARDED);
    refresh(message.received.keyHash());
  }

  @Override
  public void resolve(Origin deadLetter, String step, boolean happened) {
    ModelJournal.Entry entry =
        stepsOf(find(deadLetter)).filter(open -> !open.happened).findFirst().orElseThrow();
    entry.happened = happened;
    if (!happened) {
      steps.remove(entry);
    }
  }

  @Override
  public void redrive(List<Origin> deadLetters, Access instance) {
    List<ModelMessage> planned =
        deadLetters.stream()
            .map(this::find)
            .filter(this::isSafe)
            .filter(message -> message.risks.contains(Risk.IMPORTED) || isRead(message))
            .toList();
    if (planned.isEmpty()) {
      return;
    }
    ModelReplays.followVersion(this);
    giveUpBlockedRedrives();
    long redriveId = nextId();
    planned.forEach(message -> message.redrive(redriveId, now));
    planned.forEach(message -> refresh(message.received.keyHash()));
  }

  @Override
  public long order(RangeOrder order) {
    ModelReplay replay = start(order.kind(), order.version());
    replay.order = order;
    order.cursors().forEach(replay::moveTo);
    return replay.id;
  }

  @Override
  public long rehearse(List<Origin> deadLetters) {
    return ModelRehearsals.plan(this, newest(), deadLetters.stream().map(this::find).toList()).id;
  }

  @Override
  public Optional<String> newestVersion() {
    return Optional.ofNullable(newest()).filter(this::isLive);
  }

  @Override
  public Report report(long replayId) {
    return replays.get(replayId).report();
  }

  ModelReplay start(Redrive.Kind kind, String version) {
    ModelReplay replay = new ModelReplay(nextId(), kind, version);
    replays.put(replay.id, replay);
    return replay;
  }

  /** Of the versions whose instances count, the last to appear; null if there is none. */
  String newest() {
    List<String> versions =
        instances.values().stream()
            .filter(each -> each.counts)
            .map(each -> each.registration.version())
            .distinct()
            .toList();
    return versions.isEmpty() ? null : versions.get(versions.size() - 1);
  }

  boolean isLive(String version) {
    return instances.values().stream()
        .anyMatch(each -> each.seenAt == now && each.registration.version().equals(version));
  }

  boolean hasRow(String instance) {
    return instances.containsKey(instance);
  }

  boolean isSilent(String instance) {
    return !hasRow(instance) || instances.get(instance).seenAt < now;
  }

  /** To an instance that was cut off itself, all others look silent. */
  boolean hasJustReturned(String instance) {
    return hasRow(instance) && instances.get(instance).steadySince == now;
  }

  boolean isSafe(ModelMessage message) {
    return message.dead && !message.needsFix && openRisks(message).isEmpty();
  }

  /** Adds a parked message behind the others of its key. */
  ModelMessage park(Inbound.Live live) {
    ModelMessage row = new ModelMessage(nextId(), live, now);
    messages.put(live.originHash(), row);
    keys.computeIfAbsent(live.keyHash(), hash -> new ModelKey()).messages.add(row);
    return row;
  }

  void addToInbox(UUID hash, InboxRow row) {
    inbox.put(hash, row);
    finishes.put(hash, new Finish(row.dead() ? Standing.DEAD : Standing.DONE, now));
  }

  long nextId() {
    return ++lastId;
  }

  Set<Risk> openRisks(ModelMessage message) {
    Set<Risk> open = EnumSet.noneOf(Risk.class);
    open.addAll(message.risks);
    if (message.overtaken && !replaysOvertaken) {
      open.add(Risk.OVERTAKEN);
    }
    open.removeAll(message.acceptedRisks);
    if (stepsOf(message).anyMatch(step -> !step.happened)) {
      open.add(Risk.IN_DOUBT);
    }
    return open;
  }

  Stream<ModelJournal.Entry> stepsOf(ModelMessage message) {
    return steps.stream()
        .filter(
            step ->
                step.inboxHash.equals(message.inboxHash)
                    || message.received.originHash().equals(step.originHash));
  }

  /** Marks the dead letters ahead of this message that have not made all the calls that it has. */
  void overtakeByCalls(ModelMessage later) {
    Set<String> made = callsOf(later, step -> true);
    for (ModelMessage earlier : keys.get(later.received.keyHash()).messages) {
      if (earlier.id < later.id
          && earlier.hasDied
          && earlier.cameBefore(later.received)
          && !earlier.overtaken
          && !earlier.risks.contains(Risk.OVERTAKEN)
          && !callsOf(earlier, step -> step.happened).containsAll(made)) {
        earlier.overtaken = replaysOvertaken;
        if (!replaysOvertaken) {
          earlier.risks.add(Risk.OVERTAKEN);
        }
      }
    }
  }

  /** Turns a dead inbox row into a settled one, and says whether it was dead. */
  boolean revive(UUID hash, Standing standing) {
    InboxRow row = inbox.get(hash);
    if (row.dead()) {
      finishes.put(hash, new Finish(standing, now));
    }
    inbox.put(hash, new InboxRow(row.digest(), row.contentDigest(), false));
    return row.dead();
  }

  void delete(ModelMessage message) {
    messages.remove(message.received.originHash());
    keys.get(message.received.keyHash()).messages.remove(message);
  }

  /** Sets when a key that nobody has leased is due, or deletes it if it is empty. */
  void refresh(UUID keyHash) {
    ModelKey key = keys.get(keyHash);
    if (key == null || key.lease != null) {
      return;
    }
    ModelMessage first = key.firstParked();
    key.dueAt = first == null || (blocking && key.hasDeadLetterBefore(first)) ? null : first.dueAt;
    if (key.messages.isEmpty()) {
      keys.remove(keyHash);
    }
  }

  private Set<String> callsOf(ModelMessage message, Predicate<ModelJournal.Entry> counts) {
    Set<String> calls = new HashSet<>(message.calls);
    steps.stream()
        .filter(step -> message.received.originHash().equals(step.originHash) && counts.test(step))
        .forEach(step -> calls.add(step.name));
    return calls;
  }

  private void giveUpBlockedRedrives() {
    for (ModelMessage message :
        blocking ? List.copyOf(messages.values()) : List.<ModelMessage>of()) {
      ModelKey key = keys.get(message.received.keyHash());
      if (message.redriveId != 0
          && message.reprocessOf == null
          && key.lease == null
          && key.hasDeadLetterBefore(message)) {
        message.redrives--;
        message.dead = true;
        message.redriveId = 0;
        refresh(message.received.keyHash());
      }
    }
  }

  boolean isRead(ModelMessage message) {
    String source = message.received.message().origin().source();
    return instances.values().stream()
        .anyMatch(
            instance -> instance.seenAt == now && instance.registration.sources().contains(source));
  }

  private ModelMessage find(Origin origin) {
    return messages.values().stream()
        .filter(message -> message.dead && message.received.message().origin().equals(origin))
        .findAny()
        .orElseThrow();
  }

  /** Applies the most cautious settings of the instances that count. */
  private void agree() {
    List<Registration> counted =
        instances.values().stream()
            .filter(instance -> instance.counts)
            .map(instance -> instance.registration)
            .toList();
    if (counted.isEmpty()) {
      return;
    }
    boolean wasBlocking = blocking;
    blocking = counted.stream().anyMatch(each -> each.ordering() == Ordering.KEY_BLOCKING);
    replaysOvertaken =
        counted.stream().allMatch(each -> each.whenOvertaken() == WhenOvertaken.REPLAY);
    if (wasBlocking && !blocking) {
      keys.values().stream()
          .filter(key -> key.dueAt == null && key.firstParked() != null)
          .forEach(key -> key.dueAt = now);
    }
  }

  private final class Instance implements Access {
    final Registration registration;
    final Leases leases;
    final Journal journal;
    long seenAt = Long.MIN_VALUE;
    long steadySince;
    boolean counts;

    Instance(Registration registration) {
      this.registration = registration;
      this.leases = new ModelLeases(ModelStore.this, registration);
      this.journal = new ModelJournal(ModelStore.this);
    }

    @Override
    public ConsumerStore.Lookup lookUp(Collection<UUID> inboxHashes, Collection<UUID> keyHashes) {
      return new ConsumerStore.Lookup(
          among(inbox, inboxHashes),
          among(reservations, inboxHashes),
          among(keys, keyHashes).keySet());
    }

    @Override
    public Result commit(Outcome outcome) {
      return new ModelCommit(ModelStore.this, registration.version()).commit(outcome);
    }

    @Override
    public List<Result> commitAll(List<Outcome.Done> outcomes) {
      return new ModelCommit(ModelStore.this, registration.version()).commitAll(outcomes);
    }

    @Override
    public long nowMillis() {
      return Duration.ofMinutes(now).toMillis();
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
    public Replays replays() {
      return new ModelReplays(ModelStore.this, registration);
    }

    @Override
    public void advance() {
      ModelReplays.followVersion(ModelStore.this);
      giveUpBlockedRedrives();
      ModelAutoRedrives.feed(ModelStore.this);
    }

    @Override
    public Upkeep.Notices heartbeat() {
      instances.put(registration.instance(), this);
      steadySince = seenAt == now ? steadySince : now;
      seenAt = now;
      counts = true;
      if (steadySince < now) {
        instances.values().forEach(other -> other.counts &= other.seenAt == now);
      }
      agree();
      return new Upkeep.Notices(
          new Upkeep.StoredPauses(null, null, null, false, now < intakeHeldUntil), false);
    }

    @Override
    public void leave() {
      instances.remove(registration.instance());
      agree();
    }

    private static <V> Map<UUID, V> among(Map<UUID, V> table, Collection<UUID> hashes) {
      Map<UUID, V> found = new HashMap<>();
      hashes.stream().filter(table::containsKey).forEach(hash -> found.put(hash, table.get(hash)));
      return found;
    }
  }
}
