package dev.backstop.testkit;

import dev.backstop.spi.Store;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.test.context.BootstrapWith;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** All that the testkit knows of Spring. Load it only if spring-test is on the class path. */
final class SpringTests {
  private SpringTests() {}

  /** The store of the application that Spring Boot has started for this test, if there is one. */
  static Optional<Store> storeOf(ExtensionContext test) {
    if (!TestContextAnnotationUtils.hasAnnotation(
        test.getRequiredTestClass(), BootstrapWith.class)) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        SpringExtension.getApplicationContext(test).getBeanProvider(Store.class).getIfUnique());
  }
}
