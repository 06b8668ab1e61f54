package dev.backstop.spi;

import dev.backstop.triage.Rehearsal;
import java.util.List;
import java.util.Map;

/** The result of rehearsing one dead letter. Its words hold nothing from the message. */
public sealed interface Rehearsed {
  /** The dead letter. */
  long id();

  /**
   * A redrive would settle it.
   *
   * @param published how many messages, by destination
   */
  record Passed(long id, List<Rehearsal.TableWrites> writes, Map<String, Long> published)
      implements Rehearsed {
    /** With no effect, as for a duplicate. */
    public Passed(long id) {
      this(id, List.of(), Map.of());
    }
  }

  /** It would fail. See {@link Failure}. */
  record Failed(long id, String cause, String summary) implements Rehearsed {}

  /** There is no answer, for a reason that is given as a clause. */
  record Inconclusive(long id, String because) implements Rehearsed {}
}
