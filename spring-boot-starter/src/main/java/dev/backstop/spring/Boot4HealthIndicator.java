package dev.backstop.spring;

import java.util.function.Supplier;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** A report for Spring Boot 4's Actuator. */
record Boot4HealthIndicator(Supplier<HealthReport> reports) implements HealthIndicator {
  @Override
  public Health health() {
    HealthReport report = reports.get();
    return Health.status(report.status()).withDetails(report.details()).build();
  }
}
