package dev.backstop.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.IgnoredException;
import dev.backstop.Message;
import dev.backstop.PermanentException;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.IdentityRules;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Envelope;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the user's decoder and key functions on a message.
 *
 * @param <T> the decoded payload
 */
public final class Decoding<T> {
  private static final Logger log = LoggerFactory.getLogger(Decoding.class);

  private final String consumer;
  private final Settings.Code<T> code;
  private final int maxMessageBytes;
  private final Hashes hashes;
  private final AtomicBoolean warnedOfTombstones = new AtomicBoolean();

  /** What decoding one message gave. It is kept from the job until it is known to be in time. */
  record Finding(@Nullable Decoded<?> decoded, Admission admission) {
    void applyTo(Job job) {
      job.decoded = decoded;
      job.admission = admission;
    }
  }

  /** The decoding of the consumer with this name. */
  public Decoding(String consumer, Settings.Code<T> code, int maxMessageBytes, Hashes hashes) {
    this.consumer = consumer;
    this.code = code;
    this.maxMessageBytes = maxMessageBytes;
    this.hashes = hashes;
  }

  Finding decode(Inbound given) {
    Inbound inbound = given instanceof Inbound.Reprocessed again ? again.asFirstDelivered() : given;
    try {
      byte[] bytes = inbound.message().payload();
      ReceivedMessage<T> message =
          new ReceivedMessage<>(inbound.message(), bytes == null ? null : payload(inbound, bytes));
      Claim claim = bytes == null ? tombstoneClaim(inbound) : claim(inbound, message, bytes);
      Admission admission = IdentityRules.identify(inbound, claim);
      return new Finding(
          admission instanceof Admission.Undecodable
              ? null
              : new Decoded<>(
                  code,
                  message,
                  orderingKey(message),
                  bytes == null || code.idempotencyKey() == null),
          admission);
    } catch (IgnoredException e) {
      return new Finding(null, new Admission.Ignored());
    } catch (Throwable e) {
      return new Finding(null, new Admission.Undecodable(e));
    }
  }

  private @Nullable String orderingKey(Message<T> message) {
    Function<Message<T>, @Nullable String> orderingKey = code.orderingKey();
    return orderingKey == null || message.isTombstone() ? null : orderingKey.apply(message);
  }

  private T payload(Inbound inbound, byte[] bytes) throws Exception {
    if (bytes.length > maxMessageBytes) {
      throw new PermanentException(
          "the payload has %d bytes, more than maxMessageBytes (%d); raise it and redrive"
              .formatted(bytes.length, maxMessageBytes));
    }
    // A copy, since a dead letter must keep the exact bytes whatever the user's code does to them.
    T payload =
        code.decoder().decodeMessage(new ReceivedMessage<>(inbound.message(), bytes.clone()));
    if (payload == null) {
      throw new PermanentException("the payload decodes to null");
    }
    return payload;
  }

  private Claim claim(Inbound inbound, Message<T> message, byte[] bytes) throws IOException {
    Envelope.Opened opened =
        code.decoder() instanceof Envelope envelope ? envelope.open(bytes) : null;
    Function<Message<T>, @Nullable String> idempotencyKey = code.idempotencyKey();
    String envelopeId = opened == null ? null : opened.id();
    UUID hash;
    if (idempotencyKey != null) {
      String key = idempotencyKey.apply(message);
      if (key == null || key.isBlank()) {
        throw new PermanentException("the message has no idempotency key");
      }
      hash = hashes.idempotencyKey(key);
    } else if (envelopeId != null) {
      hash = hashes.envelope(envelopeId);
    } else {
      return Claim.byOrigin(inbound.originHash());
    }
    Function<Message<T>, String> conflictDigest = code.conflictDigest();
    long exact = inbound.payloadDigest();
    return new Claim(
        hash,
        new Digests(
            conflictDigest == null
                ? exact
                : Hashes.digest(conflictDigest.apply(message).getBytes(UTF_8)),
            opened == null ? exact : Hashes.digest(opened.content()),
            exact));
  }

  /** By the idempotency key if the function can give one without a payload, or else by origin. */
  private Claim tombstoneClaim(Inbound inbound) {
    Function<Message<T>, @Nullable String> idempotencyKey = code.idempotencyKey();
    if (idempotencyKey == null) {
      return Claim.byOrigin(inbound.originHash());
    }
    ReceivedMessage<T> tombstone = new ReceivedMessage<>(inbound.message(), null);
    String key;
    try {
      key = idempotencyKey.apply(tombstone);
    } catch (RuntimeException e) {
      key = null;
    }
    // A key made from the missing payload would be the same for every tombstone.
    if (key != null && !key.isBlank() && !tombstone.missingPayloadWasRead()) {
      return new Claim(hashes.tombstone(inbound.message(), key), Digests.NONE);
    }
    if (!warnedOfTombstones.getAndSet(true)) {
      log.warn(
          "Consumer {} has a tombstone ({}) that its idempotencyKey function gives no key for. If the producer sends it again, it runs again, even after later messages of its key. Take the key from a header, or have the handler ignore tombstones.",
          consumer,
          inbound.message().origin());
    }
    return Claim.byOrigin(inbound.originHash());
  }
}
