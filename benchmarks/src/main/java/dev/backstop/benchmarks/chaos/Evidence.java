package dev.backstop.benchmarks.chaos;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the checker knows about one broker's run.
 *
 * @param sent each event once, in the order of sending
 * @param ledger in the order of writing, with the rows of every {@link Mode}
 * @param outside what the committed outside transactions published
 * @param published in the broker's order
 * @param troubles what kept the consumers from finishing or from ending
 */
record Evidence(
    List<Event> sent,
    List<Row> ledger,
    List<Balance> balances,
    List<Dead> deadLetters,
    List<Sighting> sightings,
    List<Request> requests,
    List<Publication> outside,
    List<Published> published,
    Replays replays,
    List<String> troubles) {

  /** The rows of the ledger that runs of this kind wrote. */
  List<Row> rows(Mode mode) {
    return ledger.stream().filter(row -> row.mode() == mode).toList();
  }

  /**
   * A row of the ledger, which says whether it was booked as a refund. {@code at} is in
   * milliseconds.
   */
  record Row(
      long id,
      String key,
      boolean refund,
      long run,
      String receipt,
      String member,
      Release release,
      long at) {
    Mode mode() {
      return Mode.ofRun(run);
    }
  }

  /**
   * A dead letter.
   *
   * @param id its event's
   * @param stepOpen whether the journal has an intent of it with no result
   * @param receipt the result that the journal has for its step, if any
   * @param redrivable whether a redrive selects it once all but its doubt has been cleared
   */
  record Dead(
      long id,
      String kind,
      int attempts,
      String reason,
      boolean stepOpen,
      @Nullable String receipt,
      boolean redrivable) {}

  /**
   * A dead letter as it was seen during the run.
   *
   * @param id its event's
   * @param risks those that it has by the old release's settings
   * @param reportedRisks those that its verdict named
   */
  record Sighting(long id, String kind, List<String> risks, List<String> reportedRisks) {}

  /** A shared account, or a change to one. */
  record Balance(int account, long cents) {}

  /** A request that the endpoint received. It has no receipt if the endpoint dropped it. */
  record Request(long id, @Nullable String receipt, Mode mode) {}

  /**
   * A copy of a published message at the broker.
   *
   * @param at the broker's timestamp of it, in milliseconds since 1970
   */
  record Published(Publication message, String idHeader, long at) {}

  void writeTo(Path file) throws IOException {
    Files.write(
        file,
        Stream.of(
                sent,
                ledger,
                balances,
                deadLetters,
                sightings,
                requests,
                outside,
                published,
                replays.all(),
                troubles)
            .flatMap(List::stream)
            .map(Object::toString)
            .toList());
  }
}
