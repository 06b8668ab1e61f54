package dev.backstop.spi;

/**
 * What tells a copy of a message from another message under the same idempotency key. Two agree if
 * any of their digests do, so that equal payloads stay equal when the consumer's settings change.
 *
 * @param compared of the user's {@code conflictDigest}, or else of the payload; stored
 * @param content of the payload without its {@link Envelope}; stored
 * @param payload of the exact payload, which an earlier setting may have stored
 */
public record Digests(long compared, long content, long payload) {
  /** For an identity that cannot conflict, such as an origin. */
  public static final Digests NONE = of(0);

  /** For a payload that is compared byte by byte. */
  public static Digests of(long payload) {
    return new Digests(payload, payload, payload);
  }

  /** Whether a message with these stored digests is a copy of this one. */
  public boolean agreeWith(long otherCompared, long otherContent) {
    return has(otherCompared) || has(otherContent);
  }

  /** The one digest that all copies share: the user's, if there is one. */
  public long ofCopies() {
    return compared == payload ? content : compared;
  }

  private boolean has(long digest) {
    return digest == compared || digest == content || digest == payload;
  }
}
