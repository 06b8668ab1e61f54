package dev.backstop.benchmarks.chaos;

import dev.backstop.testkit.internal.FaultProxy;
import java.util.List;

/** A broker as the run sees it, through the broker's own client: two ways in and one way out. */
interface Channel extends AutoCloseable {
  String IN = "events";
  String REFUNDS = "refunds";
  String OUT = "published";

  Broker broker();

  /** Sends each event to its topic, and says whether the broker acknowledged every one. */
  boolean send(List<Event> events) throws Exception;

  /** How many messages the consumers have yet to acknowledge. */
  long backlog() throws Exception;

  /** All that the members published, in the broker's order. Asked once the consumers have ended. */
  List<Evidence.Published> published() throws Exception;

  /** Every record of the two ways in, each partition's in order, if the broker keeps them. */
  default List<Replays.Delivered> delivered() throws Exception {
    return List.of();
  }

  /** Where a member reaches the broker. */
  String addressFor(int slot);

  /** The proxies between a member and the broker. */
  List<FaultProxy> proxiesFor(int slot);

  @Override
  void close();
}
