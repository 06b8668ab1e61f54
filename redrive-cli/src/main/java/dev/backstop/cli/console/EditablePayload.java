package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.text.Text;
import io.javalin.http.Context;
import java.util.Base64;

/**
 * A payload in a form's text field. A browser changes line breaks, and a page spells out control
 * characters, so a payload that would not come back as it went is given in Base64.
 */
record EditablePayload(String text, boolean base64) {
  /** Percent-encoding may triple it, and the server reads forms of up to a megabyte. */
  static final int MAX_BYTES = 200_000;

  static EditablePayload of(byte[] bytes) {
    return Text.utf8(bytes)
        .filter(text -> PageFormat.printable(text).equals(text))
        .map(text -> new EditablePayload(text, false))
        .orElseGet(() -> new EditablePayload(Base64.getEncoder().encodeToString(bytes), true));
  }

  static EditablePayload of(Context form) {
    return new EditablePayload(
        RequestValues.lines(form, "payload"), "base64".equals(form.formParam("encoding")));
  }

  byte[] bytes() {
    try {
      return base64 ? Base64.getDecoder().decode(text.replaceAll("\\s", "")) : text.getBytes(UTF_8);
    } catch (IllegalArgumentException e) {
      throw ErrorPageException.invalid(
          "the payload is not Base64; encode the new bytes, and paste that");
    }
  }
}
