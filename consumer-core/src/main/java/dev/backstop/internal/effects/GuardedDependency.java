package dev.backstop.internal.effects;

import static java.util.Objects.requireNonNull;

import dev.backstop.Dependency;
import dev.backstop.spi.StoredText;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A dependency, or the view of it for one key. */
public final class GuardedDependency implements Dependency {
  private static final Pattern UNPRINTABLE = Pattern.compile("\\p{C}");
  private static final int SHOWN_KEY_LENGTH = 64;

  private final Guards guards;
  private final @Nullable String key;

  /** A dependency with fresh state. */
  public GuardedDependency(DependencySettings settings) {
    this(new Guards(settings), null);
  }

  private GuardedDependency(Guards guards, @Nullable String key) {
    this.guards = guards;
    this.key = key;
  }

  static GuardedDependency of(Dependency dependency) {
    if (requireNonNull(dependency, "dependency") instanceof GuardedDependency guarded) {
      return guarded;
    }
    throw new IllegalArgumentException("a Dependency must come from Dependency.builder");
  }

  @Override
  public String name() {
    return guards.settings().name();
  }

  @Override
  public Dependency forKey(String key) {
    return new GuardedDependency(guards, requireNonNull(key, "key"));
  }

  Guards guards() {
    return guards;
  }

  @Nullable String key() {
    return key;
  }

  @Override
  public String toString() {
    return key == null
        ? name()
        : "%s[%s]"
            .formatted(
                name(), UNPRINTABLE.matcher(StoredText.of(key, SHOWN_KEY_LENGTH)).replaceAll("?"));
  }
}
