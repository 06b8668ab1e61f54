package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.Message;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.effects.StepLookups;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A decoded message together with the user's code that knows its type.
 *
 * @param orderingKey what the consumer's function of that name gave
 * @param knownByOriginInFirstRelease whether an instance of Backstop 0.1.0, which may be running
 *     beside this one, would identify it by its origin
 */
record Decoded<T>(
    Settings.Code<T> code,
    Message<T> message,
    @Nullable String orderingKey,
    boolean knownByOriginInFirstRelease)
    implements StepLookups.Subject {

  @Override
  public Optional<Callable<Optional<?>>> lookup(String step, String key) {
    return Optional.ofNullable(code.stepLookups().get(step))
        .map(lookup -> () -> lookup.lookUp(message, key));
  }

  /** Runs the handler on this message alone. */
  void handle(AttemptContext context) throws Exception {
    if (code.handling() instanceof Settings.OneByOne<T> oneByOne) {
      oneByOne.handler().handle(message, context);
    } else if (code.handling() instanceof Settings.Batching<T> batching) {
      List<Message<T>> sortable = new ArrayList<>(List.of(message));
      batching.handler().handle(sortable, new BatchView<>(context, Map.of(message, context)));
    }
  }

  boolean hasReplayRule() {
    return code.replayRule() != null;
  }

  /** What the replay rule has against a redrive. A rule that fails objects. */
  Optional<String> objection() {
    Function<Message<T>, Optional<String>> rule = code.replayRule();
    try {
      return rule == null ? Optional.empty() : requireNonNull(rule.apply(message));
    } catch (RuntimeException | Error e) {
      return Optional.of("the replay rule threw " + e.getClass().getName());
    }
  }

  boolean hasReadableView() {
    return code.readableView() != null && !message.isTombstone();
  }

  /** The payload as text for people; null if it has none. */
  @Nullable String readableView() {
    try {
      return requireNonNull(code.readableView()).apply(message.payload());
    } catch (RuntimeException | Error e) {
      return "(withheld: readableView threw " + e.getClass().getName() + ")";
    }
  }
}
