package dev.backstop.internal.effects;

import dev.backstop.PermanentException;
import dev.backstop.internal.json.StrictJson;
import dev.backstop.spi.UnusableResult;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The results of steps as JSON. Even the first attempt gets its result back from the JSON, so a
 * type that cannot make the trip fails in development and not in the first retry.
 */
final class StepResults {
  private static final Logger log = LoggerFactory.getLogger(StepResults.class);

  private StepResults() {}

  /** Null if it has no JSON form. The call happened, so that must be recorded regardless. */
  static byte @Nullable [] write(String step, @Nullable Object result) {
    try {
      return StrictJson.MAPPER.writeValueAsBytes(result);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      log.error(
          "The result of step '{}' cannot be written as JSON ({}); return a record or a string",
          step,
          e.getClass().getName());
      return null;
    }
  }

  static <R extends @Nullable Object> R read(String step, byte @Nullable [] json, Class<R> type) {
    if (json == null) {
      throw new PermanentException(UnusableResult.reason(step, "is not recorded"));
    }
    try {
      return StrictJson.MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw new PermanentException(
          UnusableResult.reason(step, "cannot be read as " + type.getName()), e);
    }
  }
}
