package dev.backstop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable name with a value that may be null. */
public final class Header {
  private final String name;
  private final byte @Nullable [] value;

  private Header(String name, byte @Nullable [] value) {
    this.name = requireNonNull(name, "name");
    this.value = value;
  }

  /** A header with a copy of these bytes. */
  public static Header ofBytes(String name, byte @Nullable [] value) {
    return new Header(name, value == null ? null : value.clone());
  }

  /** A header with this text as UTF-8. */
  public static Header of(String name, String value) {
    return new Header(name, value.getBytes(UTF_8));
  }

  /** The header's name. */
  public String name() {
    return name;
  }

  /** A copy of the value, or null. */
  public byte @Nullable [] value() {
    return value == null ? null : value.clone();
  }

  /** The value read as UTF-8; empty if it is null. */
  public Optional<String> text() {
    return value == null ? Optional.empty() : Optional.of(new String(value, UTF_8));
  }

  /** About how many bytes the name and the value take. */
  public int size() {
    return name.length() + (value == null ? 0 : value.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Header that
        && name.equals(that.name)
        && Arrays.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + Arrays.hashCode(value);
  }

  /** Omits the value, which may be a secret. */
  @Override
  public String toString() {
    return name + (value == null ? "=null" : "=(" + value.length + " bytes)");
  }
}
