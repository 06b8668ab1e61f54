package dev.backstop.spi;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Implemented by a decoder whose payloads come wrapped by a service between the producer and the
 * broker, as SNS does. The wrapping differs between copies, so identity looks inside it.
 */
public interface Envelope {
  /** Opens a payload that the decoder has accepted. */
  Opened open(byte[] payload) throws IOException;

  /**
   * What is inside.
   *
   * @param id what the service keeps the same when it sends a message again; null if nothing
   */
  record Opened(byte[] content, @Nullable String id) {}
}
