package dev.backstop.hosts;

import java.util.Map;

/** One application's way in and way out, seen through the broker's own client. */
interface HostBroker extends AutoCloseable {
  /** The variables that tell the application where they are. */
  Map<String, String> environment();

  void send(String payload) throws Exception;

  /** How many messages the application has yet to acknowledge. */
  long unacknowledged() throws Exception;

  /** How many messages the application has published. */
  long published() throws Exception;

  @Override
  default void close() {}
}
