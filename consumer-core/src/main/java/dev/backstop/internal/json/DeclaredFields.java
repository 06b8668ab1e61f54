package dev.backstop.internal.json;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * What a class says about the fields of its JSON.
 *
 * @param names the JSON names of its properties
 * @param expected the Java names of the properties that a sender writes even when they are zero, by
 *     the setter or field that takes them
 * @param takesAnyName whether it passes other fields on, to an any-setter or an unwrapped part
 * @param ignoresUnknown whether it has {@code @JsonIgnoreProperties(ignoreUnknown = true)}
 */
record DeclaredFields(
    Set<String> names, Map<Member, String> expected, boolean takesAnyName, boolean ignoresUnknown) {

  static DeclaredFields of(BeanDescription type, AnnotationIntrospector annotations) {
    JsonInclude.Value ofClass = type.findPropertyInclusion(JsonInclude.Value.empty());
    boolean runsOwnCode =
        type.findProperties().stream()
            .anyMatch(property -> property.hasSetter() || property.hasConstructorParameter());
    Set<String> names = new LinkedHashSet<>();
    Map<Member, String> expected = new HashMap<>();
    boolean takesAnyName = type.findAnySetterAccessor() != null;
    for (BeanPropertyDefinition property : type.findProperties()) {
      names.add(property.getName());
      AnnotatedMember mutator = property.getMutator();
      if (mutator == null) {
        continue;
      }
      takesAnyName |=
          mutator.hasAnnotation(JsonUnwrapped.class) || mutator.hasAnnotation(JsonAnySetter.class);
      boolean omitsZero =
          ofClass.withOverrides(annotations.findPropertyInclusion(mutator)).getValueInclusion()
              == JsonInclude.Include.NON_DEFAULT;
      if (!omitsZero && !(runsOwnCode && isComputed(property))) {
        expected.put(mutator.getMember(), property.getInternalName());
      }
    }
    JsonIgnoreProperties ignored = type.getClassAnnotations().get(JsonIgnoreProperties.class);
    return new DeclaredFields(
        names, expected, takesAnyName, ignored != null && ignored.ignoreUnknown());
  }

  /** A field that others can only read is filled by the class's constructor or setters. */
  private static boolean isComputed(BeanPropertyDefinition property) {
    return property.getMutator() instanceof AnnotatedField field
        && (!field.isPublic() || Modifier.isFinal(field.getModifiers()))
        && !property.isExplicitlyIncluded();
  }
}
