package dev.backstop.cli.console;

import dev.backstop.triage.ParkedTally;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The parked messages that the latest forms counted. They come and go all the time, so a form could
 * seldom be held to a fingerprint; it changes those of its own that remain. Thread-safe.
 */
final class ShownTallies {
  /** Each holds 8 bytes for every message. */
  private static final int KEPT = 8;

  private final Map<String, ParkedTally> tallies = new LinkedHashMap<>();

  /** Returns what the form must send back as {@code tally}. */
  synchronized String keep(ParkedTally tally) {
    if (tallies.size() >= KEPT) {
      tallies.remove(tallies.keySet().iterator().next());
    }
    String token = Tokens.random();
    tallies.put(token, tally);
    return token;
  }

  /** What the form showed, which serves for one change. */
  synchronized ParkedTally take(Context form) {
    ParkedTally tally = tallies.remove(form.formParam("tally"));
    if (tally == null) {
      throw new ErrorPageException(
          HttpStatus.CONFLICT,
          "Refused",
          "Nothing was changed: that form was sent already, or newer ones have replaced it. This is what matches now.");
    }
    return tally;
  }
}
