package dev.backstop.spring;

import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.Ordered;

/**
 * Builds the consumers with the context, starts them once the application's runners have finished,
 * and drains them before anything else hears that the context is closing.
 */
final class ConsumerLifecycle implements SmartLifecycle, SmartApplicationListener {
  private final BackstopConsumers consumers;
  private final ApplicationContext context;
  private final boolean autoStartup;
  private volatile boolean running;
  private volatile boolean ready;

  ConsumerLifecycle(BackstopConsumers consumers, ApplicationContext context, boolean autoStartup) {
    this.consumers = consumers;
    this.context = context;
    this.autoStartup = autoStartup;
  }

  @Override
  public void start() {
    if (autoStartup) {
      consumers.build();
      running = true;
      if (ready) {
        consumers.start(); // the context was stopped, and is starting again
      }
    }
  }

  /** Blocks, so that the drain timeout bounds it and not Spring's timeout for a phase. */
  @Override
  public void stop() {
    running = false;
    consumers.stop();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
    return type == ApplicationReadyEvent.class || type == ContextClosedEvent.class;
  }

  @Override
  public void onApplicationEvent(ApplicationEvent event) {
    // A child context's events come here too.
    if (event instanceof ApplicationReadyEvent it && context.equals(it.getApplicationContext())) {
      ready = true;
      if (running) {
        consumers.start();
      }
    } else if (event instanceof ContextClosedEvent it
        && context.equals(it.getApplicationContext())) {
      stop(); // Spring's executors refuse tasks from this event on, before any phase is stopped
    }
  }

  @Override
  public int getOrder() {
    return Ordered.HIGHEST_PRECEDENCE;
  }
}
