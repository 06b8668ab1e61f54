package dev.backstop.it.project;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the module and package boundaries, over the classes of every module built so far. */
class BoundariesTest {
  private static final DescribedPredicate<JavaClass> INTERNAL =
      resideInAPackage("dev.backstop..internal..");
  private static final Set<String> UNPUBLISHED =
      Set.of("examples", "hosts", "benchmarks", "integration-tests");

  private static JavaClasses classes;

  @BeforeAll
  static void importClasses() throws IOException {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .importPaths(
                Repository.modules(Repository.ROOT).stream()
                    .flatMap(
                        module ->
                            Stream.of("target/classes", "target/test-classes").map(module::resolve))
                    .filter(Files::isDirectory)
                    .toList());
    assertThat(classes).anyMatch(type -> moduleOf(type).equals("consumer-core"));
  }

  @AfterAll
  static void releaseClasses() {
    classes = null;
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "consumer-core,     org.apache.kafka.. software.amazon.. org.jdbi.. org.postgresql.. com.zaxxer..",
    "kafka-adapter,     software.amazon.. org.jdbi.. org.postgresql.. com.zaxxer..",
    "sqs-adapter,       org.apache.kafka.. org.jdbi.. org.postgresql.. com.zaxxer..",
    "idempotency-store, org.apache.kafka.. software.amazon.."
  })
  void libraryModuleUsesOnlyCoreAndItsOwnClient(String module, String foreignPackages) {
    DescribedPredicate<JavaClass> inAnotherModule =
        DescribedPredicate.describe(
            "are in another module than core",
            type -> !List.of("", module, "consumer-core").contains(moduleOf(type)));
    noClasses()
        .that(
            DescribedPredicate.describe(
                "are in " + module, type -> moduleOf(type).equals(module) && !isTest(type)))
        .should()
        .dependOnClassesThat(inAnotherModule.or(resideInAnyPackage(foreignPackages.split(" "))))
        .allowEmptyShould(true)
        .check(classes);
  }

  @Test
  void internalPackagesStayInsideTheirModule() {
    assertThat(
            classes.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(BoundariesTest::trespasses)
                .map(Dependency::getDescription)
                .toList())
        .isEmpty();
  }

  @Test
  void theStoresInternalPackagesFormNoCycle() {
    slices()
        .matching("dev.backstop.postgres.(**)")
        .that(
            DescribedPredicate.describe(
                "are internal", slice -> slice.getNamePart(1).startsWith("internal")))
        .should()
        .beFreeOfCycles()
        .check(classes);
  }

  @Test
  void publicSignaturesMentionNoInternalType() {
    List<String> leaks = new ArrayList<>();
    for (JavaClass type : classes) {
      if (isApi(type)) {
        Stream.<List<? extends JavaType>>of(
                type.getSuperclass().stream().toList(),
                List.copyOf(type.getInterfaces()),
                type.getTypeParameters())
            .flatMap(List::stream)
            .forEach(part -> leaks.addAll(leaks(type.getName(), part.getAllInvolvedRawTypes())));
        for (JavaMember member : type.getMembers()) {
          if (isVisible(member)) {
            leaks.addAll(leaks(member.getFullName(), member.getAllInvolvedRawTypes()));
          }
        }
      }
    }
    assertThat(leaks).isEmpty();
  }

  private static List<String> leaks(String signature, Set<JavaClass> mentioned) {
    return mentioned.stream()
        .filter(INTERNAL)
        .map(type -> signature + " mentions " + type.getName())
        .toList();
  }

  private static boolean trespasses(Dependency dependency) {
    JavaClass user = dependency.getOriginClass();
    JavaClass used = dependency.getTargetClass().getBaseComponentType();
    if (!INTERNAL.test(used) || moduleOf(used).equals(moduleOf(user))) {
      return false;
    }
    if (user.getPackageName().equals("dev.backstop.it.simulation")) {
      return !used.getPackageName().equals("dev.backstop.internal.rules")
          && !List.of(
                  "ReplayRun",
                  "LookBack",
                  "LateRecords",
                  "ReprocessRun",
                  "ReconciliationRun",
                  "Standings",
                  "Capacity",
                  "NanoClock")
              .contains(used.getSimpleName());
    }
    if (user.getPackageName().equals("dev.backstop.it.simulation.outbox")
        && List.of("RelayRounds", "Observer", "NanoClock").contains(used.getSimpleName())) {
      return false;
    }
    boolean testsOrMeasures = isTest(user) || moduleOf(user).equals("benchmarks");
    return !(testsOrMeasures && moduleOf(used).equals("testkit"));
  }

  private static boolean isApi(JavaClass type) {
    return !isTest(type)
        && !UNPUBLISHED.contains(moduleOf(type))
        && !INTERNAL.test(type)
        && isVisible(type)
        && type.getEnclosingClass().map(BoundariesTest::isApi).orElse(true);
  }

  private static boolean isVisible(HasModifiers element) {
    return !element.getModifiers().contains(SYNTHETIC)
        && (element.getModifiers().contains(PUBLIC) || element.getModifiers().contains(PROTECTED));
  }

  private static boolean isTest(JavaClass type) {
    return fileOf(type).toString().contains("/target/test-classes/");
  }

  /** Returns the module's directory name, or nothing for a class from elsewhere. */
  private static String moduleOf(JavaClass type) {
    return fileOf(type).getName(0).toString();
  }

  private static Path fileOf(JavaClass type) {
    return type.getBaseComponentType()
        .getSource()
        .map(source -> Repository.ROOT.relativize(Path.of(source.getUri())))
        .orElse(Path.of(""));
  }
}
