package dev.backstop.triage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergePatchTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"a":"b","c":1}           | {"a":"z"}                | {"a":"z","c":1}
          {"a":"b","c":1}           | {"a":null}               | {"c":1}
          {"a":{"b":1,"c":2}}       | {"a":{"b":3,"c":null}}   | {"a":{"b":3}}
          {"a":[1,{"b":2}]}         | {"a":[null]}             | {"a":[null]}
          {"a":1,"e":null}          | {"a":{"b":{"c":null}}}   | {"a":{"b":{}},"e":null}
          {"n":[100.00,1e2,-0.0,0.00000001,12345678901234567890123]} | {"m":1.10} | {"n":[100.00,1e2,-0.0,0.00000001,12345678901234567890123],"m":1.10}
          { "a" : 1 }               | {"a":1,"b":null}         | { "a" : 1 }
          [1]                       | {"a":1}                  |
          {"a":1,"a":2}             | {"b":1}                  |
          {"a":1}{"a":2}            | {"b":1}                  |
          a=1                       | {"a":2}                  |
          """)
  void aPatchChangesOnlyWhatItNames(String payload, String patch, String expected)
      throws IOException {
    byte[] after = PayloadEditor.mergePatch(patch.getBytes(UTF_8)).apply(payload.getBytes(UTF_8));

    assertThat(after == null ? null : new String(after, UTF_8)).isEqualTo(expected);
  }

  @Test
  void aRepeatedFieldIsNamed() {
    assertThatThrownBy(() -> PayloadEditor.mergePatch("{\"dup\":1,\"dup\":2}".getBytes(UTF_8)))
        .hasMessageContaining("repeats a field 'dup' at line 1");
  }

  @Test
  void aPatchMayBeSavedAsWindowsSavesIt() throws IOException {
    String patch = "\ufeff{\r\n  \"a\": \"é\"\r\n}\r\n";
    for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE)) {
      assertThat(PayloadEditor.mergePatch(patch.getBytes(charset)).apply("{}".getBytes(UTF_8)))
          .isEqualTo("{\"a\":\"é\"}".getBytes(UTF_8));
    }
    assertThatThrownBy(
            () ->
                PayloadEditor.mergePatch(
                    patch.substring(1).getBytes(Charset.forName("windows-1252"))))
        .hasMessageContaining("not UTF-8");
  }
}
