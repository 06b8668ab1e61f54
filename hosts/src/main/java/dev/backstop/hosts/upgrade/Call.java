package dev.backstop.hosts.upgrade;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A call that the handler has made, as its line in the file of calls gives it. */
record Call(String step, long payment, String key, String release) {
  static List<Call> readAll(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> line.split(" ", -1))
        .map(words -> new Call(words[0], Long.parseLong(words[1]), words[2], words[3]))
        .toList();
  }
}
