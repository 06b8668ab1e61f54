package dev.backstop.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.backstop.cli.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Spots what an editor or a slip did to a payload. Only warns: the payload may be anything. */
public final class EditCheck {
  private EditCheck() {}

  /** A sentence for each thing that looks wrong. */
  public static List<String> warnings(byte[] original, byte[] edited) {
    if (Arrays.equals(original, edited)) {
      return List.of("The new payload is the same as the original.");
    }
    Optional<String> before = Text.utf8(original);
    if (before.isEmpty()) {
      return List.of();
    }
    String after = Text.utf8(edited).orElse("\0");
    if (after.contains("\0") && !before.get().contains("\0")) {
      return List.of(
          "The original is UTF-8 text and the new payload is not. Check the editor's encoding.");
    }
    List<String> warnings = new ArrayList<>();
    if (after.startsWith("\ufeff") && !before.get().startsWith("\ufeff")) {
      warnings.add("The new payload starts with a byte order mark, and the original does not.");
    }
    if (isJson(edited)) {
      return warnings;
    }
    if (isJson(original) || after.stripLeading().startsWith("{")) {
      warnings.add("The new payload is not valid JSON.");
    } else if (after.endsWith("\n") && !before.get().endsWith("\n")) {
      warnings.add("The new payload ends with a line break, and the original does not.");
    }
    return warnings;
  }

  /** Whether it is one JSON object or array. */
  static boolean isJson(byte[] bytes) {
    try (JsonParser parser = new JsonFactory().createParser(bytes)) {
      return parser.nextToken() != null
          && parser.currentToken().isStructStart()
          && parser.skipChildren().nextToken() == null;
    } catch (IOException e) {
      return false;
    }
  }
}
