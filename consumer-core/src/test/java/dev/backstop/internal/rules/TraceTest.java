package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.Hashes;
import dev.backstop.spi.TraceRows;
import dev.backstop.triage.Standing;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a record's rows say of it. */
class TraceTest {
  private static final UUID ORIGIN = Examples.live(5).originHash();

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # stored,  origin's row, key's row, key's digest, row as accepted conflict, standing
                   ,          ,        ,   ,        ,
                   ,          , DONE   , 10,        , DONE
                   ,          , DEAD   , 10,        , DEAD
                   , IGNORED  ,        ,   ,        , IGNORED
          PARKED   ,          ,        ,   ,        , PARKED
          PARKED   ,          , DONE   , 10,        , DONE
          PARKED   ,          , DEAD   , 10,        , PARKED
          DEAD     , DEAD     ,        ,   ,        , DEAD
          DEAD     , DEAD     , DONE   , 10,        , DONE
          DEAD     , DEAD     , DONE   , 11,        , DEAD
          DISCARDED,          , DONE   , 10,        , DISCARDED
                   , DISCARDED, DONE   , 10,        , DISCARDED
                   , DEAD     ,        ,   ,        , DISCARDED
                   , DEAD     , DONE   , 10,        , DONE
                   ,          , DONE   , 11,        ,
                   , DONE     , DONE   , 11, EXPIRED, EXPIRED
                   ,          ,        ,   , DONE   , DONE
          """)
  void rowsGiveAStanding(
      Standing stored,
      Standing ofOrigin,
      Standing ofKey,
      Long digest,
      Standing asConflict,
      Standing expected) {
    Map<UUID, TraceRows.Finished> inbox = new HashMap<>();
    put(inbox, ORIGIN, ofOrigin, 0L);
    put(inbox, Examples.CLAIM.hash(), ofKey, digest);
    put(inbox, Hashes.acceptedConflict(Examples.CLAIM).hash(), asConflict, 10L);
    TraceRows rows =
        new TraceRows(stored == null ? Map.of() : Map.of(ORIGIN, stored), inbox, Set.of(), 0, 0);

    assertThat(Trace.of(ORIGIN, Examples.CLAIM, false, rows).map(Trace::standing))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # The record has offset 5 and timestamp 0.
          # checkpoint, known since, undecodable, other version until, standing
           , 0, false, 0, PENDING
          5, 0, false, 0, PENDING
          6, 0, false, 1, MISSING
          6, 1, false, 0, UNVERIFIABLE
          6, 0, true,  0, MISSING
          6, 0, true,  1, UNVERIFIABLE
          5, 0, true,  1, UNVERIFIABLE
          """)
  void aRecordWithoutRowsIsMissingOnlyIfNothingExplainsThat(
      Long checkpoint,
      long knownSince,
      boolean undecodable,
      long otherVersionUntil,
      Standing expected) {
    TraceRows rows = new TraceRows(Map.of(), Map.of(), Set.of(), knownSince, otherVersionUntil);

    assertThat(Trace.ofUntraced(Examples.live(5).message(), undecodable, checkpoint, rows))
        .isEqualTo(expected);
  }

  private static void put(
      Map<UUID, TraceRows.Finished> inbox, UUID hash, Standing standing, Long digest) {
    if (standing != null) {
      inbox.put(hash, new TraceRows.Finished(standing, digest, digest, 1));
    }
  }
}
