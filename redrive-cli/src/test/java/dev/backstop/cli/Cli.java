package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the CLI in this process, with streams and an environment of the test's choosing. */
record Cli(Map<String, String> environment, boolean terminal, byte[] input) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

  static Cli withoutDatabase() {
    return new Cli(Map.of("BACKSTOP_OPERATOR", "oncall"), false, new byte[0]);
  }

  /** The CLI as a process of its own, with a small heap. */
  static ProcessBuilder process(String url, String... args) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var builder =
        new ProcessBuilder(
            java,
            "-Xmx128m",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    builder.command().addAll(List.of(args));
    builder.environment().clear();
    builder
        .environment()
        .putAll(Map.of("BACKSTOP_DB_URL", url, "BACKSTOP_OPERATOR", "oncall", "COLUMNS", "80"));
    return builder;
  }

  Cli with(String name, String value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(name, value);
    return new Cli(more, terminal, input);
  }

  Cli reading(byte[] bytes) {
    return new Cli(environment, terminal, bytes);
  }

  /** As if a person at an 80-column terminal typed these answers. */
  Cli typing(String answers) {
    return new Cli(with("COLUMNS", "80").environment, true, answers.getBytes(UTF_8));
  }

  /** Splits like a shell, and appends {@code more} as they are. */
  Output run(String line, Object... more) {
    Stream<String> words =
        WORD.matcher(line)
            .results()
            .map(word -> word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 3));
    String[] args =
        Stream.concat(words, Stream.of(more).map(String::valueOf)).toArray(String[]::new);
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int code =
        Main.run(
            new ProcessEnvironment(
                new ByteArrayInputStream(input), out, err, environment, terminal),
            args);
    return new Output(code, out.toByteArray(), err.toString(UTF_8));
  }

  Output ok(String line, Object... more) {
    return run(line, more).exits(0);
  }

  record Output(int code, byte[] bytes, String err) {
    String out() {
      return new String(bytes, UTF_8);
    }

    Output exits(int expected) {
      assertThat(code).as("exit code, after:%n%s%s", out(), err).isEqualTo(expected);
      return this;
    }

    /** It failed with this code and one line on standard error. */
    void fails(int expected, String... mentions) {
      exits(expected);
      assertThat(err).hasLineCount(1).doesNotContain("Exception").contains(mentions);
    }

    List<JsonNode> lines() {
      return out().lines().map(Output::parse).toList();
    }

    JsonNode json() {
      assertThat(lines()).hasSize(1);
      return lines().get(0);
    }

    List<String> each(String field) {
      return lines().stream().map(line -> line.required(field).asText()).toList();
    }

    /** The first suggested command that starts like this, without the program's name. */
    String suggestion(String start) {
      return out()
          .lines()
          .map(String::strip)
          .filter(line -> line.startsWith("redrive-cli " + start))
          .findFirst()
          .orElseThrow(() -> new AssertionError("no suggestion of " + start + " in:\n" + out()))
          .substring("redrive-cli ".length());
    }

    private static JsonNode parse(String line) {
      try {
        return JSON.readTree(line);
      } catch (IOException e) {
        throw new AssertionError("not JSON: " + line, e);
      }
    }
  }
}
