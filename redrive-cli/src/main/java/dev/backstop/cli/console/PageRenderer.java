package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.TemplateOutput;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Renders the templates in {@code src/main/jte}, which the build compiles into this package. */
final class PageRenderer {
  private final TemplateEngine engine =
      TemplateEngine.createPrecompiled(
          null,
          ContentType.Html,
          PageRenderer.class.getClassLoader(),
          PageRenderer.class.getPackageName());
  private final boolean readOnly;

  PageRenderer(boolean readOnly) {
    this.readOnly = readOnly;
  }

  void render(Context request, String template, Map<String, ?> values) {
    Session session = requireNonNull(AccessCheck.sessionOf(request));
    // Another tab that renews itself must not swallow the notice.
    Notice notice = request.header("X-Renewal") == null ? session.takeNotice() : Notice.NONE;
    Map<String, Object> all = new HashMap<>(values);
    all.put(
        "frame",
        new PageContext(
            session.csrf(), session.operator(), readOnly, notice, RefusedForm.of(request)));
    send(request, template, all);
  }

  void signIn(Context request, boolean wrongToken, String next) {
    send(request, "SignIn", Map.of("wrongToken", wrongToken, "next", next));
  }

  void refuse(Context request, ErrorPageException refusal) {
    request.status(refusal.status());
    if (AccessCheck.sessionOf(request) == null) {
      request.contentType("text/plain; charset=utf-8").result(refusal.title() + "\n");
    } else {
      RefusedForm.forget(request);
      render(request, "Refusal", Map.of("refusal", refusal));
    }
  }

  private void send(Context request, String template, Map<String, Object> values) {
    StringOutput html = new StringOutput();
    engine.render(template + ".jte", values, new PrintableOutput(html));
    request.contentType("text/html; charset=utf-8").result(html.toString().getBytes(UTF_8));
  }

  /** Escapes markup, and also spells out characters that would hide or reorder text. */
  private static final class PrintableOutput extends OwaspHtmlTemplateOutput {
    PrintableOutput(TemplateOutput output) {
      super(output);
    }

    @Override
    public void writeUserContent(@Nullable String value) {
      super.writeUserContent(value == null ? null : PageFormat.printable(value));
    }
  }
}
