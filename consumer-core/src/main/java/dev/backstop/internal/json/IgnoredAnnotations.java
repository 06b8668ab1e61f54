package dev.backstop.internal.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the annotations of other JSON libraries that would change how a class is read. */
final class IgnoredAnnotations {
  private static final String JACKSON_3 = "tools.jackson.databind.annotation";
  private static final Set<String> FOR_WRITING = Set.of("JsonSerialize", "JsonAppend");
  // Each with the attribute that holds a field's name in JSON.
  private static final Map<String, String> RENAMING =
      Map.of(
          "com.google.gson.annotations.SerializedName", "value",
          "com.squareup.moshi.Json", "name",
          "jakarta.json.bind.annotation.JsonbProperty", "value",
          "javax.json.bind.annotation.JsonbProperty", "value");

  private IgnoredAnnotations() {}

  /** Describes the first one. */
  static Optional<String> find(BeanDescription type) {
    List<Annotation> onClass =
        ClassUtil.findRawSuperTypes(type.getBeanClass(), Object.class, true).stream()
            .flatMap(inherited -> Stream.of(inherited.getDeclaredAnnotations()))
            .toList();
    return Stream.concat(
            ofJackson3(onClass)
                .filter(annotation -> !renamesNothing(annotation, type))
                .map(annotation -> describe(annotation, type.getBeanClass().getName())),
            type.findProperties().stream().flatMap(property -> ofProperty(property, type)))
        .findFirst();
  }

  private static Stream<String> ofProperty(BeanPropertyDefinition property, BeanDescription type) {
    List<Annotation> annotations =
        Stream.<AnnotatedMember>of(property.getField(), property.getSetter(), property.getGetter())
            .filter(Objects::nonNull)
            .map(Annotated::getAnnotated)
            .flatMap(element -> Stream.of(element.getAnnotations()))
            .toList();
    return Stream.concat(
            ofJackson3(annotations),
            annotations.stream().filter(annotation -> renames(annotation, property)))
        .map(each -> describe(each, type.getBeanClass().getName() + "." + property.getName()));
  }

  /** Those that have no twin from Jackson 2 beside them. */
  private static Stream<Annotation> ofJackson3(List<Annotation> annotations) {
    List<String> names = annotations.stream().map(each -> each.annotationType().getName()).toList();
    return annotations.stream()
        .filter(
            annotation -> {
              Class<?> type = annotation.annotationType();
              return type.getPackageName().equals(JACKSON_3)
                  && !FOR_WRITING.contains(type.getSimpleName())
                  && !names.contains(type.getName().replace("tools.", "com.fasterxml."));
            });
  }

  /** A strategy of lower-case words leaves a name of one word as it is. */
  private static boolean renamesNothing(Annotation annotation, BeanDescription type) {
    if (!annotation.annotationType().getSimpleName().equals("JsonNaming")) {
      return false;
    }
    String strategy = attribute(annotation, "value");
    return strategy.endsWith("$LowerCamelCaseStrategy")
        || (strategy.matches(".*PropertyNamingStrategies\\$(Snake|Kebab|Lower).*")
            && type.findProperties().stream()
                .allMatch(each -> each.isExplicitlyNamed() || each.getName().matches("[a-z0-9]+")));
  }

  private static boolean renames(Annotation annotation, BeanPropertyDefinition property) {
    String attribute = RENAMING.get(annotation.annotationType().getName());
    if (attribute == null || property.isExplicitlyNamed()) {
      return false;
    }
    String name = attribute(annotation, attribute).strip();
    return !name.isEmpty() && !name.equals("\0") && !name.equals(property.getName());
  }

  private static String attribute(Annotation annotation, String name) {
    try {
      return annotation.annotationType().getMethod(name).invoke(annotation).toString();
    } catch (ReflectiveOperationException e) {
      return "";
    }
  }

  private static String describe(Annotation annotation, String place) {
    return annotation + " on " + place;
  }
}
