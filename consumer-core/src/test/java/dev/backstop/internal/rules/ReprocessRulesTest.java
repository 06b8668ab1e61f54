package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.TraceRows;
import dev.backstop.triage.Standing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Which records a reprocess runs, for a range that starts at 100 ms. */
class ReprocessRulesTest {
  private static final long SINCE = 100;
  private static final UUID KEY = Examples.CLAIM.hash();

  private final Map<UUID, Standing> stored = new HashMap<>();
  private final Map<UUID, TraceRows.Finished> inbox = new HashMap<>();
  private final Set<UUID> edited = new HashSet<>();
  private final TraceRows rows = new TraceRows(stored, inbox, edited, 0, 0);

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # stored, inbox row, finished at, at its turn, admission
                , DONE     , 100, false, Ready
                , DONE     ,  99, false, earlier-copy
                , DISCARDED, 100, false, stands-discarded
                , EXPIRED  , 100, false, stands-expired
                ,          ,   0, false, stands-missing
          DEAD  , DEAD     , 100, false, stands-dead
          PARKED,          ,   0, false, Undecoded
          PARKED,          ,   0, true , stands-parked
          PARKED, DONE     , 100, false, Ready
          """)
  void onlyWhatFinishedAsDoneWithinTheRangeRuns(
      Standing row, Standing standing, long at, boolean atItsTurn, String expected) {
    if (row != null) {
      stored.put(record(1).firstOriginHash(), row);
    }
    if (standing != null) {
      inbox.put(KEY, new TraceRows.Finished(standing, 10, 10, at));
    }

    assertThat(describe(ReprocessRules.admit(record(1), Examples.READY, rows, atItsTurn)))
        .isEqualTo(expected);
  }

  @Test
  void itKeepsTheKeysOfItsCallsAndKeepsItsCopiesOut() {
    inbox.put(KEY, done(10));
    Admission.Ready ready = (Admission.Ready) admit(1);
    inbox.put(ready.claim().hash(), done(0));

    assertThat(ready.effectsHash()).isEqualTo(KEY);
    assertThat(admit(2)).isEqualTo(new Admission.Duplicate(ready.claim(), false));
  }

  @ParameterizedTest
  @EnumSource(names = {"DEAD", "PARKED"})
  void anUnfinishedMessageKeepsItsCopiesOutButNotARivalThatWinsItsKey(Standing standing) {
    stored.put(record(1).firstOriginHash(), standing);
    Admission.PassedOver first =
        (Admission.PassedOver) ReprocessRules.admit(record(1), Examples.READY, rows, true);
    inbox.put(first.claim().hash(), done(0));
    Claim rival = new Claim(KEY, Digests.of(11));

    inbox.put(KEY, done(10));
    assertThat(admit(2)).isInstanceOf(Admission.Duplicate.class);
    inbox.put(KEY, done(11));
    assertThat(ReprocessRules.admit(record(3), new Admission.Ready(rival, KEY, false), rows, false))
        .isInstanceOf(Admission.Ready.class);
  }

  @Test
  void anEditIsNotUndone() {
    inbox.put(KEY, done(10));
    edited.add(KEY);

    assertThat(describe(admit(1))).isEqualTo("edited");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # inbox row, its digest, finished at, late
              , 10,   0, true
          DONE, 10,  99, false
          DONE, 10, 100, true
          DEAD, 10,  99, true
          DONE, 11, 100, false
          """)
  void aRecordBeforeTheRangeIsLateUnlessItHadFinishedByThen(
      Standing standing, long digest, long at, boolean late) {
    if (standing != null) {
      inbox.put(KEY, new TraceRows.Finished(standing, digest, digest, at));
    }

    assertThat(ReprocessRules.isLate(Examples.CLAIM, rows, SINCE)).isEqualTo(late);
  }

  private Admission admit(long offset) {
    return ReprocessRules.admit(record(offset), Examples.READY, rows, false);
  }

  private static TraceRows.Finished done(long digest) {
    return new TraceRows.Finished(Standing.DONE, digest, digest, SINCE);
  }

  private static Inbound.Reprocessed record(long offset) {
    Inbound.Live first = Examples.live(offset);
    return new Inbound.Reprocessed(
        Examples.LEASE,
        offset,
        first.message(),
        Hashes.reprocessed(first.originHash(), 7),
        Inbound.History.NONE,
        7,
        first.originHash(),
        SINCE,
        false,
        false,
        true);
  }

  private static String describe(Admission admission) {
    return admission instanceof Admission.PassedOver passed
        ? passed.because()
        : admission.getClass().getSimpleName();
  }
}
