package dev.backstop.cli.console;

import dev.backstop.cli.text.Text;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Found;
import dev.backstop.triage.Search;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import io.javalin.http.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The search box, which takes whatever a person has of a message and tries it as each thing. */
final class FindPage {
  /** What one consumer knows, given that the text is, for example, an "ordering key". */
  record Answer(String as, Found found) {
    boolean known() {
      return found.state() != Found.State.UNKNOWN;
    }
  }

  private final Triage triage;
  private final PageRenderer pages;

  FindPage(Triage triage, PageRenderer pages) {
    this.triage = triage;
    this.pages = pages;
  }

  void find(Context request) {
    String text = Objects.toString(request.queryParam("q"), "");
    List<Answer> answers = answers(text);
    // Spaces may be part of a key, but more often came with a paste.
    if (answers.stream().noneMatch(Answer::known) && !text.equals(text.strip())) {
      text = text.strip();
      answers = answers(text);
    }
    Filter byId =
        Filter.all().ids(text.matches("\\d{1,18}") ? List.of(Long.valueOf(text)) : List.of());
    pages.render(
        request,
        "Find",
        Map.of(
            "text",
            text,
            "answers",
            answers,
            "parked",
            triage.listParked(byId, 0, 1).items(),
            "deadLetters",
            triage.list(byId, 0, 1).items()));
  }

  private List<Answer> answers(String text) {
    List<Answer> answers = new ArrayList<>();
    if (!text.isEmpty()) {
      origin(text).ifPresent(origin -> ask("origin", origin, answers));
      ask("idempotency key", new Search.ByIdempotencyKey(text), answers);
      ask("ordering key", new Search.ByKey(Text.keyBytes(text)), answers);
    }
    return answers;
  }

  private void ask(String as, Search search, List<Answer> answers) {
    triage.find(null, search).forEach(found -> answers.add(new Answer(as, found)));
  }

  private static Optional<Search> origin(String text) {
    try {
      return Optional.of(Search.origin(text));
    } catch (TriageException noOrigin) {
      return Optional.empty();
    }
  }
}
