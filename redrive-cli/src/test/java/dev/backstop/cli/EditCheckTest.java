package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EditCheckTest {
  private static final byte[] JSON = "{\"cents\":1}".getBytes(UTF_8);

  @Test
  void jsonMayBeLaidOutFreely() {
    assertThat(EditCheck.warnings(JSON, "{\r\n  \"cents\": 2\r\n}\r\n".getBytes(UTF_8))).isEmpty();
  }

  @Test
  void whatAnEditorOrASlipDidIsNamed() {
    assertThat(EditCheck.warnings(JSON, JSON)).singleElement().asString().contains("the same");
    assertThat(EditCheck.warnings(JSON, "{\"cents\":2,}".getBytes(UTF_8)))
        .singleElement()
        .asString()
        .contains("not valid JSON");
    assertThat(EditCheck.warnings("{".getBytes(UTF_8), "{,}".getBytes(UTF_8)))
        .singleElement()
        .asString()
        .contains("not valid JSON");
    assertThat(EditCheck.warnings(JSON, "\ufeff{}".getBytes(UTF_8)))
        .singleElement()
        .asString()
        .contains("byte order mark");
    assertThat(EditCheck.warnings(JSON, "{}".getBytes(UTF_16)))
        .singleElement()
        .asString()
        .contains("encoding");
  }
}
