package dev.backstop.cli.console;

import dev.backstop.cli.text.Text;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records who is shown payloads. A page reads them, calls this, and only then answers. */
final class Viewings {
  /** For someone who came with a shared token, and has not yet typed a name into a form. */
  private static final String UNNAMED = "(console token)";

  private static final Logger log = LoggerFactory.getLogger(Viewings.class);

  private final Triage triage;

  Viewings(Triage triage) {
    this.triage = triage;
  }

  /** Records these messages with {@code how} as the reason, or throws. */
  void record(Context request, List<Long> ids, String how) {
    Visit visit = Visit.of(request);
    visit.require(Role.PAYLOAD_READER, "Seeing a payload");
    refuseIfEmbeddedElsewhere(request);
    String name = nameOf(visit.session());
    if (!triage.as(name).recordViewing(ids, how)) {
      log.warn(
          "{} saw the payloads of {} ({}). The audit trail lacks this, since the console may not write to it.",
          Text.printable(name),
          ids,
          how);
    }
  }

  static String nameOf(Session session) {
    return session.operator().isBlank() ? UNNAMED : session.operator();
  }

  /** Another site cannot read the answer, but could put a viewing in the name of its visitor. */
  static void refuseIfEmbeddedElsewhere(Context request) {
    String site = request.header("Sec-Fetch-Site");
    if (("cross-site".equals(site) || "same-site".equals(site))
        && !"document".equals(request.header("Sec-Fetch-Dest"))) {
      throw new ErrorPageException(
          HttpStatus.FORBIDDEN, "Another site asked for this payload", "Open it from the console.");
    }
  }
}
