package dev.backstop;

import java.util.Optional;

/**
 * Asks the receiver of an at-most-once step whether the step happened. It must change nothing.
 *
 * @param <T> the decoded payload
 * @see ConsumerBuilder#lookUpStep
 */
@FunctionalInterface
public interface StepLookup<T> {
  /**
   * What the step would have returned, if the receiver has carried it out. For a step with no
   * result, any value will do. An empty answer or an exception leaves the step in doubt.
   *
   * @param key the one that the step's call was given
   */
  Optional<?> lookUp(Message<T> message, String key) throws Exception;
}
