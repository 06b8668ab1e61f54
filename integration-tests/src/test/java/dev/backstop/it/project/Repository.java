package dev.backstop.it.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The project's own files. */
final class Repository {
  /** Maven and IDEs both run tests in the module's directory. */
  static final Path ROOT = Path.of("").toAbsolutePath().getParent();

  private Repository() {}

  /** Returns the directories with a pom, at the top or one level down as the examples are. */
  static List<Path> modules(Path root) throws IOException {
    try (Stream<Path> poms = Files.find(root, 3, (file, attributes) -> file.endsWith("pom.xml"))) {
      return poms.map(Path::getParent).filter(module -> !module.equals(root)).sorted().toList();
    }
  }

  /** Returns the files under {@code directory}, or none if it does not exist. */
  static List<Path> files(Path directory, String suffix) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
