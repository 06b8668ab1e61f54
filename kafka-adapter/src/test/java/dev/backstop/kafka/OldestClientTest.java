package dev.backstop.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

/** The adapter is compiled against the newest client, and must link against the oldest too. */
class OldestClientTest {
  @Test
  void everyClassAndMemberThatWeUseIsInTheOldestClient() throws Exception {
    URL[] jars = {
      Path.of("target/oldest-client/kafka-clients.jar").toUri().toURL(),
      Logger.class.getProtectionDomain().getCodeSource().getLocation()
    };
    Set<String> used = new TreeSet<>();
    Set<String> owners = new TreeSet<>();
    for (JavaClass ours :
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.backstop.kafka")) {
      ours.getDirectDependenciesFromSelf().stream()
          .map(Dependency::getTargetClass)
          .map(JavaClass::getBaseComponentType)
          .filter(OldestClientTest::isKafkas)
          .forEach(type -> owners.add(type.getName()));
      ours.getAccessesFromSelf().stream()
          .<AccessTarget>map(JavaAccess::getTarget)
          .filter(target -> isKafkas(target.getOwner()))
          .forEach(target -> used.add(signature(target)));
    }
    Set<String> missing = new TreeSet<>(used);
    try (URLClassLoader oldest = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      for (String owner : owners) {
        try {
          signatures(oldest.loadClass(owner)).forEach(missing::remove);
        } catch (ClassNotFoundException e) {
          missing.add(owner);
        }
      }
    }
    assertThat(used).anyMatch(signature -> signature.contains("Consumer.poll"));
    assertThat(missing).isEmpty();
  }

  private static boolean isKafkas(JavaClass type) {
    return !type.isArray() && type.getName().startsWith("org.apache.kafka.");
  }

  private static String signature(AccessTarget target) {
    String name = target.getOwner().getName() + "." + target.getName();
    return target instanceof CodeUnitAccessTarget call
        ? name
            + call.getRawParameterTypes().stream().map(JavaClass::getName).toList()
            + call.getRawReturnType().getName()
        : name;
  }

  private static List<String> signatures(Class<?> type) {
    List<String> all = new ArrayList<>();
    String owner = type.getName() + ".";
    for (Field field : type.getFields()) {
      all.add(owner + field.getName());
    }
    for (Constructor<?> constructor : type.getConstructors()) {
      all.add(owner + "<init>" + names(constructor.getParameterTypes()) + "void");
    }
    // From JDK 18, a call of one of Object's methods on an interface names the interface.
    List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
    methods.addAll(List.of(Object.class.getMethods()));
    for (Method method : methods) {
      all.add(
          owner
              + method.getName()
              + names(method.getParameterTypes())
              + method.getReturnType().getName());
    }
    return all;
  }

  private static List<String> names(Class<?>[] types) {
    return Stream.of(types).map(Class::getName).toList();
  }
}
