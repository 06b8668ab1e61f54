package dev.backstop.spring;

import java.util.function.Supplier;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;

/** A report for Spring Boot 3's Actuator. */
record Boot3HealthIndicator(Supplier<HealthReport> reports) implements HealthIndicator {
  @Override
  public Health health() {
    HealthReport report = reports.get();
    return Health.status(report.status()).withDetails(report.details()).build();
  }
}
