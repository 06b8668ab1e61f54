package dev.backstop.internal.effects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Dependency;
import org.junit.jupiter.api.Test;

class GuardsTest {
  private final Guards guards =
      GuardedDependency.of(Dependency.builder("psp").maxKeys(2).build()).guards();

  @Test
  void theKeyUsedLongestAgoIsForgottenFirst() {
    Guard a = guards.of("a");
    Guard b = guards.of("b");
    guards.of("a");

    guards.of("c");

    assertThat(guards.of("a")).isSameAs(a);
    assertThat(guards.of("b")).isNotSameAs(b);
  }

  @Test
  void aKeyWithRunningCallsIsNeverForgotten() throws InterruptedException {
    Guard a = guards.of("a");
    a.bulkhead().take(0);
    guards.of("b").bulkhead().take(0);

    assertThat(guards.of("c")).isNull();
    assertThat(guards.of("a")).isSameAs(a);
  }
}
