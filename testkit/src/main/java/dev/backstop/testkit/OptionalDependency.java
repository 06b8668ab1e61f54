package dev.backstop.testkit;

/** Turns a missing optional dependency into advice. */
final class OptionalDependency {
  private OptionalDependency() {}

  static void require(String server, String className, String artifact) {
    try {
      Class.forName(className, false, OptionalDependency.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "%s needs %s. Add it to your test dependencies.".formatted(server, artifact), e);
    }
  }
}
