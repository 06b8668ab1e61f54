package dev.backstop.service;

import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.settings.spi.StoreSection;
import dev.backstop.spi.SettingValues;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the consumers together: when one ends, or a signal comes, all of them drain. */
final class RunningConsumers {
  private static final Logger log = LoggerFactory.getLogger(RunningConsumers.class);

  private final LoadedFile loaded;
  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private volatile boolean failed;

  RunningConsumers(LoadedFile loaded) {
    this.loaded = loaded;
  }

  /** Returns when everything has stopped: true if that was asked for, false after a failure. */
  boolean run() {
    SettingValues settings = loaded.settings();
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Metrics.addRegistry(meters); // for the handlers' own meters
    try (JvmGcMetrics gc = new JvmGcMetrics();
        Traces traces = Traces.start(settings.get(ServiceSection.TRACING));
        HealthServer server =
            HealthServer.start(settings.get(ServiceSection.HTTP), meters::scrape);
        PostgresStore store = StoreSection.toBuilder(settings.get(ServiceSection.STORE)).build()) {
      List.of(
              gc,
              new JvmMemoryMetrics(),
              new JvmThreadMetrics(),
              new ProcessorMetrics(),
              new UptimeMetrics())
          .forEach(binder -> binder.bindTo(meters));
      List<BackstopConsumer> consumers = loaded.build(store, meters, traces.observations());
      server.watch(consumers);
      Signals.onStop(() -> stop.complete(null));
      CompletableFuture<Void> ended = each(consumers, this::runToEnd);
      stop.join();
      log.info("Draining.");
      each(consumers, BackstopConsumer::close).join();
      ended.join();
    } catch (BackstopException e) {
      log.error("The service cannot start. {}", e.getMessage());
      return false;
    }
    return !failed;
  }

  private void runToEnd(BackstopConsumer consumer) {
    try {
      consumer.run();
    } catch (BackstopException e) {
      failed = true;
      log.atError()
          .addKeyValue("consumer", consumer.name())
          .log("Consumer {} is not running. {}", consumer.name(), e.getMessage());
    } catch (RuntimeException | Error e) {
      // A consumer that was closed before it could start refuses to; that is no failure.
      if (!(stop.isDone() && e instanceof IllegalStateException)) {
        failed = true;
        log.error("Consumer {} is not running.", consumer.name(), e);
      }
    } finally {
      stop.complete(null);
    }
  }

  private static CompletableFuture<Void> each(
      List<BackstopConsumer> consumers, Consumer<BackstopConsumer> action) {
    return CompletableFuture.allOf(
        consumers.stream()
            .map(
                consumer ->
                    CompletableFuture.runAsync(
                        () -> action.accept(consumer),
                        task -> new Thread(task, "service-" + consumer.name()).start()))
            .toArray(CompletableFuture<?>[]::new));
  }
}
