package dev.backstop.internal.effects;

import static java.util.Objects.requireNonNull;

import dev.backstop.Dependency;
import dev.backstop.spi.StoredText;
import org.jspecify.annotations.Nullable;

/** A dependency, or the view of it for one key. */
public final class ProtectedDependency implements Dependency {
  private static final int SHOWN_KEY_LENGTH = 64;

  private final ProtectionsByKey protections;
  private final @Nullable String key;

  /** A dependency with fresh state. */
  public ProtectedDependency(DependencySettings settings) {
    this(new ProtectionsByKey(settings), null);
  }

  private ProtectedDependency(ProtectionsByKey protections, @Nullable String key) {
    this.protections = protections;
    this.key = key;
  }

  static ProtectedDependency of(Dependency dependency) {
    if (requireNonNull(dependency, "dependency") instanceof ProtectedDependency target) {
      return target;
    }
    throw new IllegalArgumentException("a Dependency must come from Dependency.builder");
  }

  @Override
  public String name() {
    return protections.settings().name();
  }

  @Override
  public Dependency forKey(String key) {
    return new ProtectedDependency(protections, requireNonNull(key, "key"));
  }

  ProtectionsByKey protections() {
    return protections;
  }

  @Nullable String key() {
    return key;
  }

  @Override
  public String toString() {
    return key == null
        ? name()
        : "%s[%s]".formatted(name(), StoredText.line(key, SHOWN_KEY_LENGTH, '?'));
  }
}
