package dev.backstop.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads the user's JSON Lines. A line that is not a payment is sent too, to become a dead letter.
 */
final class InputFile {
  private static final int MAX_FILE_BYTES = 50 << 20;
  // Ten lines make one SQS batch, which holds 1 MiB.
  private static final int MAX_LINE_BYTES = 100_000;
  private static final Pattern REFUSED_BY_SQS =
      Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]");

  private InputFile() {}

  static List<String> read(Path file) {
    List<String> lines = decode(file, bytesOf(file)).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).getBytes(UTF_8).length > MAX_LINE_BYTES) {
        throw new IllegalArgumentException(
            "line %d of %s is longer than %d bytes. Put one payment on each line."
                .formatted(i + 1, file, MAX_LINE_BYTES));
      } else if (REFUSED_BY_SQS.matcher(lines.get(i).strip()).find()) {
        throw new IllegalArgumentException(
            "line %d of %s has a control character, which SQS cannot carry. Remove or escape it."
                .formatted(i + 1, file));
      }
    }
    List<String> payloads =
        lines.stream().map(String::strip).filter(line -> !line.isEmpty()).toList();
    if (payloads.isEmpty()) {
      throw new IllegalArgumentException(file + " is empty. Put one payment on each line.");
    }
    return payloads;
  }

  private static byte[] bytesOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new IllegalArgumentException(file + " is larger than 50 MiB. Send a part of it.");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new IllegalArgumentException(file + " does not exist. Check the path.", e);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private static String decode(Path file, byte[] bytes) {
    boolean utf16 =
        bytes.length >= 2 && (bytes[0] & bytes[1] & 0xFF) == 0xFE && bytes[0] != bytes[1];
    Charset charset = utf16 ? StandardCharsets.UTF_16 : UTF_8;
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean failed = charset.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    String decoded = text.flip().toString();
    if (failed) {
      throw new IllegalArgumentException(
          "line %d of %s is not %s. Save the file as UTF-8."
              .formatted((decoded + " ").lines().count(), file, charset));
    }
    return decoded.replaceAll("(?m)^\\uFEFF", "");
  }
}
