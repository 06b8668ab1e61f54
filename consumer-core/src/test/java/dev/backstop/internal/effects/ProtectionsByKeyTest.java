package dev.backstop.internal.effects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Dependency;
import org.junit.jupiter.api.Test;

class ProtectionsByKeyTest {
  private final ProtectionsByKey protections =
      ProtectedDependency.of(Dependency.builder("psp").maxKeys(2).build()).protections();

  @Test
  void theKeyUsedLongestAgoIsForgottenFirst() {
    Protections a = protections.of("a");
    Protections b = protections.of("b");
    protections.of("a");

    protections.of("c");

    assertThat(protections.of("a")).isSameAs(a);
    assertThat(protections.of("b")).isNotSameAs(b);
  }

  @Test
  void aKeyWithRunningCallsIsNeverForgotten() throws InterruptedException {
    Protections a = protections.of("a");
    a.bulkhead().take(0);
    protections.of("b").bulkhead().take(0);

    assertThat(protections.of("c")).isNull();
    assertThat(protections.of("a")).isSameAs(a);
  }
}
