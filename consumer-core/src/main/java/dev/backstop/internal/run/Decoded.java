package dev.backstop.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.PermanentException;
import dev.backstop.internal.common.Settings;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Subject;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A decoded message together with the code that knows its type. */
record Decoded<T>(Settings.Code<T> code, Message<T> message) {
  static <T> Decoded<T> of(Settings.Code<T> code, RawMessage raw, int maxBytes) throws Exception {
    byte[] bytes = raw.payload();
    if (bytes == null) {
      return new Decoded<>(code, new ReceivedMessage<>(raw, null));
    }
    if (bytes.length > maxBytes) {
      throw new PermanentException(
          "the payload has %d bytes, more than maxMessageBytes (%d); raise it and redrive"
              .formatted(bytes.length, maxBytes));
    }
    // A copy, since a dead letter must keep the exact bytes whatever the user's code does to them.
    T payload = code.decoder().decodeMessage(new ReceivedMessage<>(raw, bytes.clone()));
    if (payload == null) {
      throw new PermanentException("the payload decodes to null");
    }
    return new Decoded<>(code, new ReceivedMessage<>(raw, payload));
  }

  Claim claim(Job job, Hashes hashes) {
    Function<Message<T>, @Nullable String> idempotencyKey = code.idempotencyKey();
    Function<Message<T>, String> conflictDigest = code.conflictDigest();
    byte[] bytes = job.raw.payload();
    if (idempotencyKey == null || bytes == null) {
      return job.bestClaim();
    }
    String key = idempotencyKey.apply(message);
    if (key == null || key.isBlank()) {
      throw new PermanentException("the message has no idempotency key");
    }
    UUID hash = hashes.idempotencyKey(key);
    // The steps that it has taken are recorded under the key that it was parked with.
    UUID stored = Objects.requireNonNullElse(job.storedKey(), hash);
    Subject.Redrive redrive = job.redrive();
    if (redrive != null && redrive.edited() && !stored.equals(hash)) {
      throw new PermanentException(
          "an edit may not change the idempotency key; discard this dead letter and send a new message");
    }
    return new Claim(
        stored,
        Hashes.digest(
            conflictDigest == null ? bytes : conflictDigest.apply(message).getBytes(UTF_8)));
  }

  void handle(HandlerContext context) throws Exception {
    code.handler().handle(message, context);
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
}
