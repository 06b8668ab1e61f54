package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.Claim;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.InboxRow;
import dev.backstop.spi.Reservation;
import dev.backstop.triage.Risk;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A message with the key p1 and the digest 10, against one row that the store holds. */
class IdentityRulesTest {
  private static final Claim CLAIM = Examples.CLAIM;
  private static final UUID ORIGIN = Examples.live(1).originHash();

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # message, row's hash, digest, dead, admission
          live,              other,    10, false, Ready
          live,              key,      10, false, Duplicate
          live,              key,      10, true,  Duplicate of dead
          live,              key,      99, false, Conflict
          live,              origin,   0,  false, Duplicate
          live,              origin,   0,  true,  Duplicate of dead
          live,              reserved, 10, false, Ready
          live,              reserved, 99, false, Conflict
          redriven,          key,      10, true,  Ready
          redriven,          origin,   0,  true,  Ready
          redriven,          origin,   0,  false, Duplicate
          undecodable,       key,      10, false, Duplicate
          undecodable,       key,      99, false, Conflict
          accepted conflict, key,      99, false, Ready under another hash
          accepted conflict, key,      10, false, Duplicate
          accepted conflict, accepted, 10, false, Duplicate
          accepted conflict, other,    10, false, Ready
          """)
  void theInboxDecidesWhatAMessageIs(
      String sort, String row, long digest, boolean dead, String expected) {
    Inbound message =
        switch (sort) {
          case "live" -> Examples.live(1);
          case "redriven" -> Examples.redriven(CLAIM.hash(), 3, true);
          case "undecodable" -> Examples.redriven(ORIGIN, 1, true);
          default -> Examples.redriven(ORIGIN, 1, true, Risk.CONFLICT);
        };
    UUID hash =
        switch (row) {
          case "key" -> CLAIM.hash();
          case "origin" -> ORIGIN;
          case "accepted" -> Hashes.acceptedConflict(CLAIM).hash();
          default -> new UUID(9, 9);
        };
    ConsumerStore.Lookup stored =
        new ConsumerStore.Lookup(
            Map.of(hash, new InboxRow(digest, digest, dead)),
            row.equals("reserved")
                ? Map.of(CLAIM.hash(), new Reservation(new UUID(8, 8), digest, digest))
                : Map.of(),
            Set.of());

    Admission admission =
        IdentityRules.admit(
            message, (Admission.Ready) IdentityRules.identify(message, CLAIM), stored);

    assertThat(describe(admission)).isEqualTo(expected);
  }

  @Test
  void aStoredMessageKeepsItsIdentityWhenTheKeyFunctionChanges() {
    Inbound message =
        Examples.retried(
            1, new Inbound.History(1, Duration.ZERO, false, 0, CLAIM.hash(), null, false));

    for (Claim stated : List.of(Examples.claim("v2/p1", 10), Claim.byOrigin(ORIGIN))) {
      Admission.Ready ready = (Admission.Ready) IdentityRules.identify(message, stated);
      assertThat(List.of(ready.claim().hash(), ready.effectsHash())).containsOnly(CLAIM.hash());
    }
  }

  private static String describe(Admission admission) {
    String name = admission.getClass().getSimpleName();
    if (admission instanceof Admission.Ready ready && !ready.claim().equals(CLAIM)) {
      return name + " under another hash";
    }
    return admission instanceof Admission.Duplicate twin && twin.ofDeadLetter()
        ? name + " of dead"
        : name;
  }
}
