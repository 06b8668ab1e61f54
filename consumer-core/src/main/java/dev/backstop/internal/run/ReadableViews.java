package dev.backstop.internal.run;

import dev.backstop.internal.policy.FailureText;
import dev.backstop.internal.rules.FailedAttempt;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.internal.workers.Task;
import dev.backstop.internal.workers.Workers;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a failure the text that people read in place of a binary payload. Making it is the user's
 * code or a library's, so it runs on a decoding thread, under that thread's timeout.
 */
public final class ReadableViews {
  private static final Set<String> WITH_OWN_TEXT =
      Set.of("org.apache.avro.generic.GenericContainer", "com.google.protobuf.MessageLite");

  private static final ClassValue<Boolean> HAS_OWN_TEXT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return WITH_OWN_TEXT.contains(type.getName())
              || Stream.concat(
                      Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                  .anyMatch(this::get);
        }
      };

  private final Workers decoders;
  private final FailureText words;

  /** Views that are made on these threads, and cleaned by these words' {@code redact}. */
  public ReadableViews(Workers decoders, FailureText words) {
    this.decoders = decoders;
    this.words = words;
  }

  /** Avro's and Protobuf's own text, found without depending on either; null for anything else. */
  public static @Nullable String ownText(Object payload) {
    return HAS_OWN_TEXT.get(payload.getClass()) ? payload.toString() : null;
  }

  /** Passes the attempt on, with a view if its message has one. */
  void add(Job job, FailedAttempt attempt, Consumer<FailedAttempt> then) {
    Decoded<?> decoded = job.decoded;
    if (decoded == null || !decoded.hasReadableView()) {
      then.accept(attempt);
    } else {
      decoders.submit(new Making(decoded, attempt, then), false);
    }
  }

  /** However it ends, the failure is recorded: a view is only a help. */
  private final class Making implements Task {
    private final Decoded<?> decoded;
    private final FailedAttempt attempt;
    private final Consumer<FailedAttempt> then;

    Making(Decoded<?> decoded, FailedAttempt attempt, Consumer<FailedAttempt> then) {
      this.decoded = decoded;
      this.attempt = attempt;
      this.then = then;
    }

    @Override
    public void run(Deadline deadline) {
      String text = decoded.readableView();
      String view = text == null ? null : words.readableView(text);
      if (deadline.finish()) {
        finish(view);
      }
    }

    @Override
    public void timedOut(StackTraceElement[] where) {
      finish("(withheld: readableView timed out)");
    }

    @Override
    public boolean abandoned() {
      return false;
    }

    @Override
    public void abandon() {
      finish(null);
    }

    private void finish(@Nullable String view) {
      then.accept(
          new FailedAttempt(
              attempt.failure().withReadableView(view),
              attempt.blame(),
              attempt.delay(),
              attempt.calls()));
    }
  }
}
