package dev.backstop.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputFileTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkCarriageReturnsAndBlankLinesChangeNothing(String charset) throws IOException {
    assertThat(read("\uFEFF{\"id\":\"é\"}\r\n\r\n  \r\nnot json".getBytes(charset)))
        .containsExactly("{\"id\":\"é\"}", "not json");
  }

  @Test
  void whatCannotBeSentIsNamedByItsLine() {
    assertThatThrownBy(() -> read("{}\n\n\"é\"".getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessageContainingAll("line 3", "not UTF-8");
    assertThatThrownBy(() -> read("{}\na\0b".getBytes(UTF_8)))
        .hasMessageContainingAll("line 2", "control character");
    assertThatThrownBy(() -> read("x".repeat(100_001).getBytes(UTF_8)))
        .hasMessageContainingAll("line 1", "longer");
    assertThatThrownBy(() -> read(new byte[0])).hasMessageContaining("is empty");
    assertThatThrownBy(() -> InputFile.read(directory.resolve("none")))
        .hasMessageContaining("does not exist");
  }

  private List<String> read(byte[] content) throws IOException {
    return InputFile.read(Files.write(directory.resolve("payments.jsonl"), content));
  }
}
