package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.effects.CallRules;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Turn;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.internal.workers.Task;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Destination;
import dev.backstop.spi.RehearsalTransaction;
import dev.backstop.spi.Rehearsed;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One transaction of a key's rehearsal. It runs dead letters until one does not pass or the
 * transaction must end, and then rolls back. All are on one thread, as a framework requires.
 */
final class RehearsalAttempt implements Task {
  private final Rehearser rehearser;
  private final Attempt.Factory attempts;
  private final RehearsalJudge judge;
  private final CountDownLatch over = new CountDownLatch(1);

  // Guarded by this object, since a handler that has timed out may still return.
  private final KeyRehearsal key;
  private final List<Rehearsed> results = new ArrayList<>();
  private boolean repeating;

  private volatile @Nullable RehearsalTransaction transaction;
  private volatile @Nullable Running running;
  private volatile boolean afterOthers;

  private record Running(AttemptWrites<RehearsalTransaction> writes, AttemptContext context) {
    @Nullable Throwable poison() {
      return context.poison() != null ? context.poison() : writes.poison();
    }
  }

  RehearsalAttempt(Rehearser rehearser, KeyRehearsal key) {
    this.rehearser = rehearser;
    this.attempts = rehearser.attempts;
    this.judge = rehearser.judge;
    this.key = key;
  }

  List<Rehearsed> awaitResults() throws InterruptedException {
    over.await();
    return results;
  }

  @Override
  public void run(Deadline deadline) {
    try {
      boolean goesOn = true;
      while (goesOn) {
        goesOn = rehearseNext(deadline);
      }
    } finally {
      Thread.interrupted(); // on a virtual thread, the flag would close the connection's socket
      RehearsalTransaction open = transaction;
      if (open != null) {
        open.lent().close();
      }
    }
    if (deadline.finish()) {
      over.countDown();
    }
  }

  @Override
  public synchronized void timedOut(StackTraceElement[] where) {
    Running handler = running;
    Throwable poison = handler == null ? null : handler.poison();
    if (handler != null) {
      handler.writes().revoke();
    }
    RehearsalTransaction open = transaction;
    if (open != null) {
      open.lent().abort();
    }
    if (!key.isOver()) {
      failed(poison != null ? poison : attempts.timeout(where), false);
    }
    over.countDown();
  }

  @Override
  public boolean abandoned() {
    return false;
  }

  @Override
  public void abandon() {
    over.countDown();
  }

  /** Whether another may follow it in this transaction. */
  private boolean rehearseNext(Deadline deadline) {
    KeyRehearsal.Letter letter = ask(deadline, () -> key.order.next().orElse(null));
    if (letter == null) {
      return false;
    }
    try {
      Optional<Rehearsed> known = withoutHandler(letter, deadline);
      if (known.isPresent()) {
        return tell(deadline, () -> results.add(key.order.ended(known.get(), false)));
      } else if (transaction == null && !repeatPassed(deadline)) {
        return false;
      }
      Rehearsed passed = handle(letter, deadline);
      return tell(deadline, () -> passed(letter, passed)) && !endsHere(deadline);
    } catch (Throwable e) {
      RehearsalTransaction open = transaction;
      boolean lost = open != null && open.lent().lost();
      tell(deadline, () -> failed(e, lost));
      return false;
    }
  }

  private Optional<Rehearsed> withoutHandler(KeyRehearsal.Letter letter, Deadline deadline) {
    Job job = letter.job();
    if (job == null) {
      return Optional.of(
          new Rehearsed.Inconclusive(letter.id(), requireNonNull(letter.obstacle())));
    }
    if (job.admission instanceof Admission.Undecoded) {
      Decoding.Finding finding = attempts.admitter().admitAlone(job.message(), deadline);
      tell(deadline, () -> finding.applyTo(job));
    }
    if (job.admission instanceof Admission.Ready ready) {
      Claim claim = ready.claimToWin();
      Claim earlier = ask(deadline, () -> key.claimed.get(claim.hash()));
      if (earlier != null) {
        job.admission =
            claim.digests().agreeWith(earlier.digests().compared(), earlier.digests().content())
                ? new Admission.Duplicate(claim, false)
                : new Admission.Conflict(claim);
      }
    }
    return judge.withoutHandler(letter.id(), job.turn());
  }

  private boolean repeatPassed(Deadline deadline) throws Throwable {
    List<KeyRehearsal.Letter> earlier = ask(deadline, key.order::toRepeat);
    if (earlier == null || !tell(deadline, () -> repeating = true)) {
      return false;
    }
    for (KeyRehearsal.Letter letter : earlier) {
      handle(letter, deadline);
      if (endsHere(deadline)) {
        return false;
      }
    }
    return tell(deadline, () -> repeating = false);
  }

  private Rehearsed handle(KeyRehearsal.Letter letter, Deadline deadline) throws Throwable {
    Job job = requireNonNull(letter.job());
    Decoded<?> decoded = requireNonNull(job.decoded);
    Admission.Ready ready = (Admission.Ready) job.admission;
    // A reservation would outlast the rollback, and the only calls change nothing.
    Turn turn =
        new Turn(
            job.message(), new Admission.Ready(ready.claim(), ready.effectsHash(), false), false);
    AttemptWrites<RehearsalTransaction> writes =
        new AttemptWrites<>(
            attempts.contexts(), (store, opener, patience) -> opened(opener, patience), deadline);
    Rehearsing place = new Rehearsing(new ConcurrentHashMap<>());
    Running handler =
        new Running(writes, new AttemptContext(attempts.contexts(), turn, writes, place));
    afterOthers = transaction != null;
    running = handler;
    try {
      if (!deadline.restart()) {
        throw new TimeoutException(); // it came before there was a context to revoke
      }
      Throwable failure = null;
      try {
        attempts
            .tracing()
            .runRehearsal(
                decoded.message(),
                handler.context().attempt(),
                () -> handler.context().runHandler(decoded));
      } catch (Throwable e) {
        failure = e;
      }
      Thread.interrupted();
      List<Write> queued = writes.seal();
      failure = handler.poison() != null ? handler.poison() : failure;
      if (failure != null) {
        throw failure;
      }
      return new Rehearsed.Passed(
          letter.id(), writes.transactionToCommit().check(queued), Map.copyOf(place.published()));
    } finally {
      running = null;
      writes.queuedBytes().close();
    }
  }

  private RehearsalTransaction opened(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException {
    RehearsalTransaction open = transaction;
    if (open == null) {
      open = rehearser.store.begin(opener, patience);
      transaction = open;
    }
    return open;
  }

  private boolean endsHere(Deadline deadline) {
    boolean ends =
        Objects.equals(ask(deadline, key::isOver), true) || requireNonNull(transaction).mustEnd();
    if (ends) {
      tell(deadline, key.order::loseWrites);
    }
    return ends;
  }

  private void passed(KeyRehearsal.Letter letter, Rehearsed result) {
    Claim claim = ((Admission.Ready) requireNonNull(letter.job()).admission).claimToWin();
    key.claimed.put(claim.hash(), claim);
    key.order.wrote();
    results.add(key.order.ended(result, true));
  }

  private void failed(Throwable failure, boolean connectionLost) {
    long id = key.order.next().orElseThrow().id();
    Optional<String> trouble = judge.passingTrouble(failure, connectionLost);
    if (trouble.isPresent() && key.order.triesAgain()) {
      return;
    } else if (repeating) {
      key.order.loseWrites();
    } else {
      results.add(
          key.order.ended(
              trouble.isPresent()
                  ? new Rehearsed.Inconclusive(id, trouble.get())
                  : judge.ofFailure(id, failure, afterOthers),
              true));
    }
  }

  /** Null if the timeout has won, and the key is no longer this thread's. */
  private synchronized <V> @Nullable V ask(Deadline deadline, Supplier<@Nullable V> question) {
    return deadline.restart() ? question.get() : null;
  }

  /** False if the timeout has won. */
  private synchronized boolean tell(Deadline deadline, Runnable change) {
    boolean inTime = deadline.restart();
    if (inTime) {
      change.run();
    }
    return inTime;
  }

  /** Counts what would be published, by destination. */
  private record Rehearsing(Map<String, Long> published) implements Place {
    @Override
    public boolean sendsTo(Destination destination) {
      published.merge(destination.name(), 1L, Long::sum);
      return false;
    }

    @Override
    public CallRules callRules() {
      return CallRules.REHEARSED;
    }
  }
}
