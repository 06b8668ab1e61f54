package dev.backstop.benchmarks.chaos;

import dev.backstop.testkit.internal.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What happens between one broker's consumers and their servers. */
final class NetworkFaults {
  private static final List<Fault> TO_POSTGRES =
      List.of(Fault.POSTGRES_LATENCY, Fault.POSTGRES_RESETS, Fault.POSTGRES_BLACK_HOLE);
  private static final List<Fault> TO_BROKER =
      List.of(Fault.BROKER_LATENCY, Fault.BROKER_RESETS, Fault.BROKER_BLACK_HOLE);

  private final Channel channel;
  private final Fleet fleet;
  private final PostgresPair postgres;
  private final FaultLog log;

  NetworkFaults(Channel channel, Fleet fleet, PostgresPair postgres, FaultLog log) {
    this.channel = channel;
    this.fleet = fleet;
    this.postgres = postgres;
    this.log = log;
  }

  Track track() {
    return new Track(
        Stream.concat(TO_POSTGRES.stream(), TO_BROKER.stream()).toList(),
        Duration.ofSeconds(8),
        this::inject);
  }

  private void inject(Fault fault, Random random, Span span) throws Exception {
    List<FaultProxy> proxies = proxies(TO_POSTGRES.contains(fault));
    String target = "every route";
    if (random.nextInt(3) > 0) {
      int route = random.nextInt(Fleet.REGULARS);
      proxies = List.of(proxies.get(route));
      target = "route " + route;
    }
    log.injected(fault, List.of(channel.broker()), channel.broker().label() + ", " + target);
    switch (fault) {
      case POSTGRES_LATENCY, BROKER_LATENCY -> delay(proxies, random, span);
      case POSTGRES_RESETS, BROKER_RESETS -> reset(proxies, random, span);
      default -> swallow(proxies, random, span);
    }
    proxies.forEach(FaultProxy::heal);
  }

  private List<FaultProxy> proxies(boolean toPostgres) {
    if (toPostgres) {
      return fleet.members().stream()
          .map(member -> postgres.proxy(member.databaseAddress()))
          .toList();
    }
    return IntStream.range(0, Fleet.SLOTS)
        .boxed()
        .flatMap(slot -> channel.proxiesFor(slot).stream())
        .distinct()
        .toList();
  }

  private static void delay(List<FaultProxy> proxies, Random random, Span span)
      throws InterruptedException {
    Duration roundTrip = Track.seconds(random, 0.05, 0.5);
    proxies.forEach(proxy -> proxy.latency(roundTrip));
    span.sleep(Track.seconds(random, 3, 8));
  }

  private static void reset(List<FaultProxy> proxies, Random random, Span span)
      throws InterruptedException {
    // Held replies make it likely that a reset loses the answer to something that was done.
    proxies.forEach(proxy -> proxy.latency(Duration.ofMillis(30)));
    for (int i = 0; i < 5; i++) {
      span.sleep(Track.seconds(random, 0.2, 1));
      proxies.forEach(FaultProxy::resetAll);
    }
  }

  private static void swallow(List<FaultProxy> proxies, Random random, Span span)
      throws InterruptedException {
    proxies.forEach(FaultProxy::blackHole);
    span.sleep(Track.seconds(random, 3, 15));
    // Otherwise what was swallowed arrives late.
    if (random.nextBoolean()) {
      proxies.forEach(FaultProxy::resetAll);
    }
  }
}
