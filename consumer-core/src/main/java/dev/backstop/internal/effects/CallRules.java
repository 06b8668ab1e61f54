package dev.backstop.internal.effects;

import dev.backstop.internal.policy.UnrecordedStepException;
import java.util.Optional;

/** Which calls an attempt may make. A refusal fails it, even if the handler swallows that. */
public enum CallRules {
  /** All, for a message that is to be applied for the first time. */
  LIVE,
  /** Only those that change nothing, and they tell no breaker how they went. */
  REHEARSED {
    @Override
    Optional<RuntimeException> refusalOfCall(DependencySettings dependency) {
      return dependency.readOnly()
          ? Optional.empty()
          : Optional.of(
              new NotRehearsedException(
                  "it calls %s, which is not readOnly".formatted(dependency.name())));
    }

    @Override
    Optional<RuntimeException> refusalOfNewStep(DependencySettings dependency) {
      return Optional.of(
          new NotRehearsedException(
              "it comes to an at-most-once step at %s that has not been taken"
                  .formatted(dependency.name())));
    }
  },
  /** Those that may be repeated. A step that has no record may have lost it. */
  REPROCESSED {
    @Override
    Optional<RuntimeException> refusalOfNewStep(DependencySettings dependency) {
      return Optional.of(new UnrecordedStepException(dependency.name()));
    }
  };

  Optional<RuntimeException> refusalOfCall(DependencySettings dependency) {
    return Optional.empty();
  }

  Optional<RuntimeException> refusalOfNewStep(DependencySettings dependency) {
    return Optional.empty();
  }

  boolean informsBreakers() {
    return this != REHEARSED;
  }
}
