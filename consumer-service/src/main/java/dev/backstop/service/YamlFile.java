package dev.backstop.service;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses a file to nodes. Its errors never quote the file, which may hold passwords. */
final class YamlFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("^ *(?:[\\w.-]+:)?\\xA0");

  private YamlFile() {}

  static Node parse(Path file, FileErrors errors) {
    String text = read(file, errors);
    refuseNoBreakSpaces(text, errors);
    List<Node> documents = new ArrayList<>();
    try {
      LoaderOptions options = new LoaderOptions();
      options.setMaxAliasesForCollections(1_000);
      new Yaml(options).composeAll(new StringReader(text)).forEach(documents::add);
    } catch (MarkedYAMLException e) {
      throw errors.fatal(line(e.getProblemMark()), explain(e, text));
    } catch (YAMLException e) {
      throw errors.fatal(0, "not valid YAML: " + e.getMessage());
    }
    documents.removeIf(document -> document.getTag().equals(Tag.NULL));
    if (documents.isEmpty()) {
      throw errors.fatal(0, "the file is empty; it needs store and consumers");
    }
    if (documents.size() > 1) {
      throw errors.fatal(
          line(documents.get(1).getStartMark()),
          "a second document starts here; remove the --- before it");
    }
    return documents.get(0);
  }

  static int line(@Nullable Mark mark) {
    return mark == null ? 0 : mark.getLine() + 1;
  }

  private static String read(Path file, FileErrors errors) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw errors.fatal(0, "the file is larger than 1 MiB; is it the right one?");
      }
      StringWriter text = new StringWriter();
      new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
      return text.toString();
    } catch (NoSuchFileException e) {
      throw errors.fatal(0, "no such file");
    } catch (AccessDeniedException e) {
      throw errors.fatal(0, "this user may not read the file");
    } catch (CharacterCodingException e) {
      throw errors.fatal(0, "the file is not UTF-8; save it as UTF-8");
    } catch (IOException e) {
      throw errors.fatal(0, "cannot read the file: " + e.getMessage());
    }
  }

  /** Text pasted from a web page has them, and the parser would blame a later line. */
  private static void refuseNoBreakSpaces(String text, FileErrors errors) {
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (NO_BREAK_SPACE.matcher(lines.get(i)).find()) {
        throw errors.fatal(i + 1, "this line has a no-break space; type a plain one");
      }
    }
  }

  private static String explain(MarkedYAMLException e, String text) {
    String problem = String.valueOf(e.getProblem());
    String context = Objects.toString(e.getContext(), "");
    if (problem.contains("\\t(TAB)")) {
      return "YAML allows no tab here; indent with spaces";
    }
    if (problem.contains("alias")
        || problem.contains("tag")
        || problem.contains("cannot start any token")) {
      return "not valid YAML; quote a value that starts with * & ! % @ or `, or define the anchor first";
    }
    if (problem.contains("escape")) {
      return "a backslash in double quotes starts an escape; use single quotes";
    }
    int begin = line(e.getContextMark());
    String remedy =
        context.contains("flow") && text.contains("${")
            ? "check the brackets, and quote a ${...} that stands inside them"
            : "check the indentation, the quotes and the space after each colon";
    return "not valid YAML: %s%s; %s"
        .formatted(
            problem, begin > 0 ? " (%s from line %d)".formatted(context, begin) : "", remedy);
  }
}
