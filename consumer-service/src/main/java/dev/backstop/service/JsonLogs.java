package dev.backstop.service;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.backstop.spi.SettingValues;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes each log event as one line of JSON. */
final class JsonLogs {
  // These are chatty at info, and log payloads or credentials below it.
  private static final List<String> CLIENTS =
      List.of(
          "org.apache.kafka",
          "software.amazon",
          "org.apache.http",
          "org.apache.hc",
          "com.zaxxer",
          "org.jdbi");

  private JsonLogs() {}

  /** Sends all logging to the stream, at level info. */
  static void start(PrintStream out) {
    LoggerContext context = context();
    context.reset();
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            out.println(json(event));
          }
        };
    appender.setContext(context);
    appender.start();
    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
    CLIENTS.forEach(name -> context.getLogger(name).setLevel(Level.WARN));
  }

  static void apply(SettingValues settings) {
    Level level = Level.valueOf(settings.get(LoggingSection.LEVEL).name());
    context().getLogger(Logger.ROOT_LOGGER_NAME).setLevel(level);
    if (level.isGreaterOrEqual(Level.WARN)) {
      CLIENTS.forEach(name -> context().getLogger(name).setLevel(level));
    }
    settings
        .withFallback(LoggingSection.LOGGERS, Map.of())
        .get(LoggingSection.LOGGERS)
        .forEach((name, own) -> context().getLogger(name).setLevel(Level.valueOf(own.name())));
  }

  private static String json(ILoggingEvent event) {
    ObjectNode line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", event.getInstant().toString())
            .put("level", event.getLevel().toString())
            .put("logger", event.getLoggerName())
            .put("thread", event.getThreadName())
            .put("message", event.getFormattedMessage());
    event
        .getMDCPropertyMap()
        .forEach((name, value) -> line.putIfAbsent(name, line.textNode(value)));
    Traces.currentIds().forEach(line::put);
    if (event.getKeyValuePairs() != null) {
      event
          .getKeyValuePairs()
          .forEach(pair -> line.putIfAbsent(pair.key, line.textNode(String.valueOf(pair.value))));
    }
    if (event.getThrowableProxy() != null) {
      line.put("stackTrace", ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }
    return line.toString();
  }

  private static LoggerContext context() {
    return (LoggerContext) LoggerFactory.getILoggerFactory();
  }
}
