package dev.backstop.benchmarks.bench;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The latest result of each row. Its files are rewritten after each, so a stopped run keeps them.
 */
final class Results {
  // Saved results may come from another version of the benchmark.
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private final Path directory;
  private final Map<String, RowResult> byId = new HashMap<>();

  Results(Path directory) {
    this.directory = directory;
  }

  static Results load(Path directory) throws IOException {
    Results results = new Results(directory);
    Path file = directory.resolve("results.json");
    if (Files.exists(file)) {
      for (RowResult row : JSON.readValue(file.toFile(), RowResult[].class)) {
        results.byId.put(row.id(), row);
      }
    }
    return results;
  }

  List<RowResult> rows() {
    return Rows.all().keySet().stream().map(byId::get).filter(Objects::nonNull).toList();
  }

  String json() throws IOException {
    return JSON.writerWithDefaultPrettyPrinter().writeValueAsString(rows());
  }

  void save(RowResult row) throws IOException {
    byId.put(row.id(), row);
    write();
  }

  /** Drops a row that failed, so that an older result does not stand in for it. */
  void forget(String id) throws IOException {
    byId.remove(id);
    write();
  }

  private void write() throws IOException {
    Files.writeString(directory.resolve("results.json"), json() + "\n");
    Files.writeString(directory.resolve("results.md"), ResultText.markdown(rows()));
    Files.writeString(directory.resolve("results.svg"), Chart.svg(rows()));
  }
}
