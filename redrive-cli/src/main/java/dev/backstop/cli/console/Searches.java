package dev.backstop.cli.console;

import dev.backstop.cli.text.Text;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records who searches payloads, before any page gets the request. */
final class Searches {
  /** Pages renew themselves every few seconds, and pass their filter on to their links. */
  private static final long SAME_SEARCH_FOR = Duration.ofMinutes(10).toNanos();

  private static final Logger log = LoggerFactory.getLogger(Searches.class);

  private final Triage triage;
  private final Map<Search, Long> recordedAt = new ConcurrentHashMap<>();

  private record Search(Session session, String name, String consumer, String conditions) {}

  Searches(Triage triage) {
    this.triage = triage;
  }

  /** Records the request's search if it has one, or throws. */
  void record(Context request) {
    if (!Selection.searchesPayloads(request)) {
      return;
    }
    Selection selection = Selection.of(request);
    Filter filter = selection.filter();
    Viewings.refuseIfEmbeddedElsewhere(request);
    Session session = Visit.of(request).session();
    String name = Viewings.nameOf(session);
    Search search = new Search(session, name, selection.get("consumer"), selection.get("where"));
    long now = System.nanoTime();
    recordedAt.values().removeIf(at -> now - at > SAME_SEARCH_FOR);
    if (recordedAt.containsKey(search)) {
      return;
    }
    if (!triage.as(name).recordSearch(filter, "searched in the console")) {
      log.warn(
          "{} searched payloads ({}). The audit trail lacks this, since the console may not write to it.",
          Text.printable(name),
          Text.printable(filter.toString()));
    }
    recordedAt.put(search, now);
  }
}
