package dev.backstop.cli;

import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Page;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** Goes through dead letters whose content is about to leave, and records each page as viewed. */
final class RecordedPages {
  private static final int PAGE = 5000;

  private final Triage triage;
  private final String operator;
  private final String reason;

  /** Takes a page that the audit trail has already. */
  interface Reader {
    void read(List<DeadLetter> page) throws IOException;
  }

  RecordedPages(Triage triage, String operator, String reason) {
    this.triage = triage;
    this.operator = operator;
    this.reason = reason;
  }

  /** Gives how many there were. */
  long read(Filter filter, Reader reader) throws IOException {
    long count = 0;
    OptionalLong after = OptionalLong.of(0);
    while (after.isPresent()) {
      Page<DeadLetter> page = triage.list(filter, after.getAsLong(), PAGE);
      if (recorded(page.items())) {
        reader.read(page.items());
        count += page.items().size();
        after = page.next();
      }
    }
    return count;
  }

  /** False if one of them has just gone, so that the page must be read again. */
  private boolean recorded(List<DeadLetter> page) {
    try {
      if (!page.isEmpty()) {
        triage.as(operator).recordViewing(page.stream().map(DeadLetter::id).toList(), reason);
      }
      return true;
    } catch (TriageException e) {
      if (e.problem() != TriageException.Problem.NOT_FOUND) {
        throw e;
      }
      return false;
    }
  }
}
