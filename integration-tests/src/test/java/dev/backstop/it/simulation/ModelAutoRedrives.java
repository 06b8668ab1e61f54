package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.it.simulation.ModelStore.ModelMessage;
import dev.backstop.spi.AutoRedrives;
import dev.backstop.spi.Registration;
import dev.backstop.triage.Redrive;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The model's automatic replays. All failures have one cause, and a redrive has no canary. */
record ModelAutoRedrives(ModelStore store, Registration instance) implements AutoRedrives {
  private static final Set<FailureKind> REHEARSED =
      Set.of(FailureKind.UNEXPECTED, FailureKind.PERMANENT, FailureKind.UNDECODABLE);
  private static final int MAX_RETRIES = 3;

  // So few that later messages have to wait for the rest.
  private static final int FED_AT_ONCE = 3;

  /** Takes a step of each automatic redrive. */
  static void feed(ModelStore store) {
    for (ModelReplay replay : store.replays.values()) {
      if (replay.kind != Redrive.Kind.REDRIVE || replay.state.ended()) {
        continue;
      }
      replay.countResults(store);
      for (int i = 0; i < FED_AT_ONCE && replay.fedThrough < replay.items.size(); i++) {
        ModelReplay.Item item = replay.items.get(replay.fedThrough++);
        if (item.isUnchanged(store) && store.isSafe(item.letter()) && store.isRead(item.letter())) {
          item.letter().redrive(replay.id, store.now);
          replay.inFlight.add(item.letter());
          store.refresh(item.letter().received.keyHash());
        } else {
          replay.count(ModelReplay.ItemState.SKIPPED);
        }
      }
      if (replay.fedThrough == replay.items.size() && replay.inFlight.isEmpty()) {
        replay.end(store, Redrive.State.FINISHED);
      }
    }
  }

  /** Whether a parked message must wait for an earlier dead letter of its key. */
  static boolean holdsBack(ModelStore store, ModelMessage row) {
    for (ModelReplay replay : store.replays.values()) {
      boolean waitsForIt = row.redriveId == 0 || row.redriveId > replay.id;
      if (replay.automatic
          && !replay.state.ended()
          && waitsForIt
          && replay.items.stream()
              .skip(replay.kind == Redrive.Kind.REHEARSAL ? 0 : replay.fedThrough)
              .map(ModelReplay.Item::letter)
              .anyMatch(
                  letter ->
                      letter.dead
                          && letter.id < row.id
                          && store.keys.get(row.received.keyHash()).messages.contains(letter))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean rehearseUntried() {
    String version = instance.version();
    List<ModelReplay> own =
        automatic(Redrive.Kind.REHEARSAL, version).filter(replay -> !replay.superseded).toList();
    if (!version.equals(store.newest()) || own.stream().anyMatch(replay -> !replay.state.ended())) {
      return false;
    }
    Set<ModelMessage> tried =
        own.stream()
            .flatMap(replay -> replay.items.stream())
            .map(ModelReplay.Item::letter)
            .collect(Collectors.toSet());
    List<ModelMessage> untried =
        deadLetters()
            .filter(letter -> REHEARSED.contains(letter.kind) && letter.strikes == 0)
            .filter(letter -> store.openRisks(letter).isEmpty())
            .filter(new ModelLeases(store, instance)::reads)
            .filter(letter -> !letter.failedVersions.contains(version) && !tried.contains(letter))
            .toList();
    if (!untried.isEmpty()) {
      ModelReplay replay = ModelRehearsals.plan(store, version, untried);
      replay.automatic = true;
      replay.carrier = instance;
    }
    return !untried.isEmpty();
  }

  @Override
  public List<Retryable> retryable() {
    List<ModelReplay> tries = automatic(Redrive.Kind.REDRIVE, null).toList();
    ModelReplay last = tries.isEmpty() ? null : tries.get(tries.size() - 1);
    OptionalLong oldest = retryableLetters().mapToLong(letter -> letter.failedAt).min();
    if (oldest.isEmpty() || (last != null && !last.state.ended())) {
      return List.of();
    }
    int fruitless = 0;
    for (ModelReplay each : tries) {
      fruitless = each.processed > 0 && each.failed == 0 ? 0 : fruitless + 1;
    }
    return List.of(
        new Retryable(
            "cause",
            since(oldest.getAsLong()),
            last == null ? 0 : last.id,
            fruitless,
            last == null ? null : since(last.endedAt)));
  }

  @Override
  public boolean retry(Retryable cause, Duration failedBefore, boolean probe) {
    if (automatic(Redrive.Kind.REDRIVE, null).anyMatch(other -> other.id > cause.lastRedriveId())) {
      return false;
    }
    List<ModelMessage> letters =
        inKeyOrder(
            retryableLetters()
                .filter(letter -> since(letter.failedAt).compareTo(failedBefore) >= 0)
                .toList());
    start(null, probe ? letters.stream().limit(1).toList() : letters);
    return !letters.isEmpty();
  }

  void redrivePassed(ModelReplay rehearsal) {
    start(
        instance.version(),
        inKeyOrder(
            rehearsal.items.stream()
                .filter(
                    item ->
                        rehearsal.results.get(item.letter().id) == ModelReplay.ItemState.PROCESSED)
                .filter(item -> item.isUnchanged(store) && store.isSafe(item.letter()))
                .map(ModelReplay.Item::letter)
                .toList()));
  }

  private void start(String version, List<ModelMessage> letters) {
    if (!letters.isEmpty()) {
      ModelReplay replay = store.start(Redrive.Kind.REDRIVE, version);
      replay.automatic = true;
      letters.stream().map(ModelReplay.Item::new).forEach(replay.items::add);
    }
  }

  /** Those of these that would pass no earlier dead letter which is left out. */
  private List<ModelMessage> inKeyOrder(List<ModelMessage> wanted) {
    Set<UUID> cutKeys = new HashSet<>();
    List<ModelMessage> inOrder = new ArrayList<>();
    for (ModelMessage letter : deadLetters().toList()) {
      if (wanted.contains(letter) && !cutKeys.contains(letter.received.keyHash())) {
        inOrder.add(letter);
      } else if (!letter.overtaken) {
        cutKeys.add(letter.received.keyHash());
      }
    }
    return inOrder;
  }

  private Stream<ModelMessage> retryableLetters() {
    return deadLetters()
        .filter(
            letter -> letter.kind == FailureKind.TRANSIENT || letter.kind == FailureKind.IN_DOUBT)
        .filter(letter -> store.isSafe(letter) && letter.redrives < MAX_RETRIES);
  }

  private Stream<ModelMessage> deadLetters() {
    return store.messages.values().stream().filter(message -> message.dead);
  }

  private Stream<ModelReplay> automatic(Redrive.Kind kind, String version) {
    return store.replays.values().stream()
        .filter(
            replay ->
                replay.automatic && replay.kind == kind && Objects.equals(replay.version, version));
  }

  private Duration since(long minute) {
    return Duration.ofMinutes(store.now - minute);
  }
}
