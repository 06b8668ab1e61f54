package dev.backstop.internal.json;

import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.reflect.Field;

/**
 * A primitive that Jackson sets after it has built the object. If the JSON lacks it, Jackson says
 * nothing and it stays as the class left it.
 *
 * @param jsonName its name in the JSON
 * @param javaName its name in the class
 * @param position its place when the object is written as an array
 */
record PrimitiveProperty(String jsonName, String javaName, int position) {
  /** Whether the class gave it a value of its own. Zero and false cannot be told from none. */
  boolean hasDefaultIn(Object decoded) {
    for (Class<?> type = decoded.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(javaName) && field.getType().isPrimitive()) {
          return isSet(field, decoded);
        }
      }
    }
    return false;
  }

  private static boolean isSet(Field field, Object decoded) {
    try {
      return field.trySetAccessible()
          && !field.get(decoded).equals(ClassUtil.defaultValue(field.getType()));
    } catch (IllegalAccessException e) {
      return false;
    }
  }
}
