package dev.backstop.internal.json;

import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets Jackson call the only constructor of an immutable class, such as Lombok's {@code @Value}, by
 * the names that {@code javac -parameters} keeps. Jackson's own module for this would also change
 * how classes are read that need no such help: it turns a wrapper of one value into an object.
 */
final class ConstructorParameterNames extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1;

  @Override
  public @Nullable String findImplicitPropertyName(AnnotatedMember member) {
    String declared = super.findImplicitPropertyName(member);
    if (declared == null
        && member instanceof AnnotatedParameter annotated
        && annotated.getMember() instanceof Constructor<?> constructor
        && isOnlyWayIn(constructor)) {
      Parameter parameter = constructor.getParameters()[annotated.getIndex()];
      return parameter.isNamePresent() ? parameter.getName() : null;
    }
    return declared;
  }

  static boolean isKotlin(Class<?> type) {
    return Stream.of(type.getDeclaredAnnotations())
        .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
  }

  private static boolean isOnlyWayIn(Constructor<?> constructor) {
    Class<?> type = constructor.getDeclaringClass();
    return constructor.getParameterCount() > 1
        && Modifier.isPublic(constructor.getModifiers())
        && type.getDeclaredConstructors().length == 1
        && !type.isRecord()
        && !ClassUtil.isNonStaticInnerClass(type)
        && !isKotlin(type); // its default values would be passed over
  }
}
