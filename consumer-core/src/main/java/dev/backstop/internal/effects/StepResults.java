package dev.backstop.internal.effects;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.backstop.PermanentException;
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
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private StepResults() {}

  /** Null if it has no JSON form. The call happened, so that must be recorded regardless. */
  static byte @Nullable [] write(String step, @Nullable Object result) {
    try {
      return MAPPER.writeValueAsBytes(result);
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
      throw new PermanentException(needsResult(step, "is not recorded"));
    }
    try {
      return MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw new PermanentException(needsResult(step, "cannot be read as " + type.getName()), e);
    }
  }

  private static String needsResult(String step, String problem) {
    return ("step '%s' happened, but its result %s; supply one with"
            + " redrive-cli resolve --happened --result JSON")
        .formatted(step, problem);
  }
}
