package dev.backstop.postgres.internal.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.postgres.internal.writes.DeferredConstraints.Named;
import dev.backstop.spi.Write;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeferredConstraintsTest {
  private static final Named LATE = new Named("s.late", true, false, false, false, true);
  private static final Named LATER = new Named("s.later", true, false, false, true, true);
  private static final Named EARLY = new Named("s.early", false, true, false, false, true);

  @Test
  void theShorterListOfNamesRestoresTheModes() {
    assertThat(DeferredConstraints.of(List.of()).any()).isFalse();
    assertThat(asDeclared(EARLY)).isEmpty();
    assertThat(asDeclared(LATE, LATER)).containsExactly("set constraints all deferred");
    assertThat(asDeclared(LATE, EARLY)).containsExactly("set constraints s.late deferred");
    assertThat(asDeclared(LATE, LATER, EARLY))
        .containsExactly("set constraints all deferred", "set constraints s.early immediate");
  }

  @Test
  void aNameThatCannotBeDeferredIsLeftOut() {
    Named sharedWithAFixedOne = new Named("s.shared", true, false, true, false, true);
    Named outOfReach = new Named("hidden.early", false, true, false, false, false);

    assertThat(asDeclared(sharedWithAFixedOne, EARLY))
        .containsExactly("set constraints all deferred", "set constraints s.early immediate");
    assertThat(asDeclared(sharedWithAFixedOne, outOfReach, LATE))
        .containsExactly("set constraints s.late deferred");
  }

  @Test
  void aTriggerThatCannotBeDeferredAgainForbidsSharing() {
    Named key = new Named("s.both", true, true, false, false, true);
    Named trigger = new Named("s.both", true, true, false, true, true);

    assertThat(DeferredConstraints.of(List.of(key)).restorable()).isTrue();
    assertThat(DeferredConstraints.of(List.of(trigger)).restorable()).isFalse();
  }

  private static List<String> asDeclared(Named... constraints) {
    return DeferredConstraints.of(List.of(constraints)).asDeclared().stream()
        .map(Write::sql)
        .toList();
  }
}
