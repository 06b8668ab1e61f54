package dev.backstop.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Test;

class ImportCheckpointTest {
  private static final Set<String> ALL = Set.of();
  private static final Set<String> LEDGER = Set.of("ledger");

  private final OffsetAndMetadata ledgerAt40 =
      ImportCheckpoint.of(new OffsetAndMetadata(10), 0, 100).commit(LEDGER, 40);

  @Test
  void aSelectionMovesOnlyItsOwnGroups() {
    ImportCheckpoint checkpoint = ImportCheckpoint.of(ledgerAt40, 0, 100);

    assertThat(ledgerAt40.offset()).isEqualTo(10);
    assertThat(checkpoint.start(LEDGER)).isEqualTo(40);
    assertThat(checkpoint.start(Set.of("ledger", "mailer"))).isEqualTo(10);
    assertThat(checkpoint.start(ALL)).isEqualTo(10);
  }

  @Test
  void aWiderImportThatStopsHalfwayTakesNoGroupBack() {
    ImportCheckpoint checkpoint = ImportCheckpoint.of(ledgerAt40, 0, 100);

    for (Set<String> wider : Set.of(ALL, Set.of("ledger", "mailer"))) {
      ImportCheckpoint halfway = ImportCheckpoint.of(checkpoint.commit(wider, 20), 0, 100);
      assertThat(halfway.next("ledger")).isEqualTo(40);
      assertThat(halfway.next("mailer")).isEqualTo(20);
    }
    assertThat(checkpoint.commit(ALL, 50)).isEqualTo(new OffsetAndMetadata(50));
  }

  @Test
  void offsetsThatTheLogNoLongerHasAreNotUsed() {
    ImportCheckpoint afterRetention = ImportCheckpoint.of(ledgerAt40, 25, 100);

    assertThat(afterRetention.next("ledger")).isEqualTo(40);
    assertThat(afterRetention.next("mailer")).isEqualTo(25);
    assertThat(ImportCheckpoint.of(ledgerAt40, 0, 30).next("ledger")).isEqualTo(10);
    assertThat(ImportCheckpoint.of(ledgerAt40, 0, 5).next("ledger")).isZero();
  }
}
