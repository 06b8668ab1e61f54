package dev.backstop.internal.run;

import dev.backstop.internal.common.Environment;
import dev.backstop.spi.Claim;
import org.jspecify.annotations.Nullable;

/**
 * What decoding one message gave. It is kept apart from the job until it is known to be in time.
 */
record Preparation(
    @Nullable Decoded<?> decoded, @Nullable Claim claim, @Nullable Throwable failure) {
  static Preparation of(Environment env, Job job) {
    try {
      Decoded<?> decoded =
          Decoded.of(env.settings().code(), job.raw, env.settings().capacity().maxMessageBytes());
      return new Preparation(decoded, decoded.claim(job, env.hashes()), null);
    } catch (Throwable e) {
      return new Preparation(null, null, e);
    }
  }

  void applyTo(Job job) {
    job.decoded = decoded;
    job.claim = claim;
    job.decodeFailure = failure;
  }
}
