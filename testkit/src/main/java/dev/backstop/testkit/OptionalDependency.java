package dev.backstop.testkit;

/** Turns a missing optional dependency into advice. */
final class OptionalDependency {
  private OptionalDependency() {}

  static boolean isPresent(String className) {
    try {
      Class.forName(className, false, OptionalDependency.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  static void require(String server, String className, String artifact) {
    if (!isPresent(className)) {
      throw new IllegalStateException(
          "%s needs %s. Add it to your test dependencies.".formatted(server, artifact));
    }
  }
}
