package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.EditCheck;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.EditPreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Payload;
import dev.backstop.triage.PayloadEditor;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The forms that give dead letters other payloads: one by hand, or many by a merge patch. */
final class EditPages {
  private static final String WARNINGS = "warnings";

  private final Triage triage;
  private final ChangeRequests changes;
  private final Viewings viewings;
  private final PageRenderer pages;

  EditPages(Triage triage, ChangeRequests changes, Viewings viewings, PageRenderer pages) {
    this.triage = triage;
    this.changes = changes;
    this.viewings = viewings;
    this.pages = pages;
  }

  void askForPayload(Context request) {
    long id = RequestValues.id(request);
    String shown = triage.fingerprint(id);
    byte[] current = current(triage.payload(id));
    if (current.length > EditablePayload.MAX_BYTES) {
      throw new ErrorPageException(
          HttpStatus.CONFLICT,
          "This payload is too large for a form",
          "Download it, change it, and run: redrive-cli edit %d --file FILE".formatted(id));
    }
    if (!pages.readOnly()) { // which shows no form, and so no payload
      viewings.record(request, List.of(id), "opened for editing in the console");
    }
    pages.render(
        request,
        "Edit",
        Map.of(
            "id",
            id,
            "shown",
            shown,
            "current",
            current,
            WARNINGS,
            Objects.requireNonNullElse(request.attribute(WARNINGS), "")));
  }

  void edit(Context request) {
    long id = RequestValues.id(request);
    Operator operator = changes.operator(request);
    byte[] edited = EditablePayload.of(request).bytes();
    byte[] current = current(triage.payload(id));
    if (Arrays.equals(edited, current)) {
      throw ErrorPageException.invalid("nothing was changed: that is its payload already");
    }
    String warnings =
        edited.length == 0
            ? "The new payload is empty."
            : String.join(" ", EditCheck.warnings(current, edited));
    if (!warnings.isEmpty() && !warnings.equals(request.formParam("warned"))) {
      request.attribute(WARNINGS, warnings);
      throw ErrorPageException.invalid(
          "Nothing was changed yet. " + warnings + " Mend that, or save it anyway.");
    }
    operator.edit(id, edited, changes.reason(request));
    changes.done(
        request,
        Notice.of("Edited the payload. Nothing runs until you redrive."),
        "/dead-letters/" + id);
  }

  /** Asks for a patch, and shows what the one in the form would do, if there is one. */
  void askForPatch(Context request) {
    Selection selection = Selection.of(request);
    Instant now = Instant.now();
    Filter wanted = selection.filter();
    Filter filter = wanted.until(wanted.until().filter(now::isAfter).orElse(now));
    String patch = request.isFormUrlencoded() ? RequestValues.lines(request, "patch") : "";
    Map<String, Object> values =
        new HashMap<>(Map.of("selection", selection, "filter", filter, "patch", patch));
    if (patch.isEmpty()) {
      pages.render(request, "Patch", values);
      return;
    }
    FilterErrors.keepOnPage(request, values, () -> values.put("preview", preview(filter, patch)));
    try (EditPreview preview = (EditPreview) values.get("preview")) {
      if (preview != null && !preview.examples().isEmpty()) {
        viewings.record(
            request,
            preview.examples().stream().map(EditPreview.Example::id).toList(),
            "previewed for a patch in the console");
      }
      pages.render(request, "Patch", values);
    }
  }

  /** Previews the patch, and applies it once the form says what it showed. */
  void patch(Context request) {
    if (request.formParam("shown") == null) {
      askForPatch(request);
      return;
    }
    Selection selection = Selection.of(request);
    Operator operator = changes.operator(request);
    String reason = changes.reason(request);
    try (EditPreview preview =
        preview(selection.asCounted(request).filter(), RequestValues.lines(request, "patch"))) {
      long edited = operator.edit(preview, reason);
      changes.done(
          request,
          Notice.of(
              edited,
              preview.count(),
              "Patched " + HumanFormat.deadLetters(edited) + ". Nothing runs until you redrive."),
          // The patch may have changed the very fields and verdicts that selected them.
          selection.with("where", null).with("verdict", null).home());
    }
  }

  private EditPreview preview(Filter filter, String patch) {
    return triage.previewEdit(filter, PayloadEditor.mergePatch(patch.getBytes(UTF_8)));
  }

  private static byte[] current(Payload payload) {
    return Optional.ofNullable(payload.edited())
        .or(() -> Optional.ofNullable(payload.original()))
        .orElse(new byte[0]);
  }
}
