package dev.backstop.internal.policy;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object from a library that core does not depend on, read by reflection. Whatever cannot be
 * read, as in another version of the library, is empty.
 *
 * @param type a public type of the value, whose own class may be hidden
 */
record ForeignValue(Class<?> type, @Nullable Object value) {
  private static final ForeignValue EMPTY = new ForeignValue(Object.class, null);

  /** The failure's class and its superclasses, nearest first. */
  static Stream<Class<?>> typesOf(Throwable failure) {
    return Stream.iterate(failure.getClass(), type -> type != null, Class::getSuperclass);
  }

  /** The result of one of the value's public methods. */
  ForeignValue call(String name, String... arguments) {
    if (value == null) {
      return EMPTY;
    }
    try {
      Method method =
          type.getMethod(
              name, Collections.nCopies(arguments.length, String.class).toArray(Class<?>[]::new));
      return new ForeignValue(method.getReturnType(), method.invoke(value, (Object[]) arguments));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return EMPTY;
    }
  }

  /** The value, or the content of an {@code Optional} value, if it has this type. */
  <T> Optional<T> as(Class<T> wanted) {
    Optional<?> content =
        value instanceof Optional<?> optional ? optional : Optional.ofNullable(value);
    return content.filter(wanted::isInstance).map(wanted::cast);
  }
}
