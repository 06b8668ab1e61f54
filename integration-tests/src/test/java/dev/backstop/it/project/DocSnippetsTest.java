package dev.backstop.it.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps README.md, CONTRIBUTING.md and docs/ in step with the code and with each other. */
class DocSnippetsTest {
  @Test
  void everyJavaBlockIsCopiedFromACompiledFile() throws IOException {
    assertThat(pages(Repository.ROOT)).isNotEmpty();
    assertThat(uncompiledBlocks(Repository.ROOT)).isEmpty();
  }

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    assertThat(brokenLinks(Repository.ROOT)).isEmpty();
  }

  @Test
  void staleBlocksAndBrokenLinksAreFound(@TempDir Path root) throws IOException {
    write(root.resolve("app/pom.xml"), "");
    write(root.resolve("app/src/main/java/App.java"), "class App {\n  int answer =\n 42;\n}");
    write(root.resolve("docs/guide.md"), "# The `mark-fixed` command, in short\n## Use\n## Use\n");
    write(
        root.resolve("README.md"),
        """
        ```java
        import java.util.List;
        int answer = 42;
        ```
        ```java
        int answer = 43;
        ```
        [a](docs/guide.md#the-mark-fixed-command-in-short) [b](docs/guide.md#use-1) [c](app)
        [d](docs/guide.md#use-2) [e](#nowhere) <img src="gone.png"> [f](mailto:a) `[g](code)`
        """);

    assertThat(uncompiledBlocks(root)).containsExactly("README.md: int answer = 43;");
    assertThat(brokenLinks(root))
        .containsExactly(
            "README.md: docs/guide.md#use-2", "README.md: #nowhere", "README.md: gone.png");
  }

  private static List<String> uncompiledBlocks(Path root) throws IOException {
    List<String> sources = new ArrayList<>();
    for (Path module : Repository.modules(root)) {
      for (String tree : List.of("src/main/java", "src/test/java")) {
        for (Path file : Repository.files(module.resolve(tree), ".java")) {
          sources.add(essence(Files.readString(file)));
        }
      }
    }
    List<String> problems = new ArrayList<>();
    for (Page page : pages(root)) {
      for (String block : page.javaBlocks()) {
        String wanted = essence(block);
        if (sources.stream().noneMatch(source -> source.contains(wanted))) {
          problems.add(root.relativize(page.file()) + ": " + block.strip());
        }
      }
    }
    return problems;
  }

  private static String essence(String java) {
    return java.replaceAll("(?m)^\\s*import [\\w.* ]+;", "").replaceAll("\\s+", "");
  }

  private static List<String> brokenLinks(Path root) throws IOException {
    List<String> problems = new ArrayList<>();
    for (Page page : pages(root)) {
      for (String link : page.links()) {
        if (!link.matches("[a-z][a-z0-9+.-]*:.*") && !resolves(page, URI.create(link))) {
          problems.add(root.relativize(page.file()) + ": " + link);
        }
      }
    }
    return problems;
  }

  private static boolean resolves(Page from, URI link) throws IOException {
    Path target =
        link.getPath().isEmpty() ? from.file() : from.file().resolveSibling(link.getPath());
    if (!Files.exists(target)) {
      return false;
    }
    return link.getFragment() == null
        || !target.toString().endsWith(".md")
        || Page.read(target).anchors().contains(link.getFragment());
  }

  private static List<Page> pages(Path root) throws IOException {
    List<Path> files = new ArrayList<>(Repository.files(root.resolve("docs"), ".md"));
    files.addAll(List.of(root.resolve("README.md"), root.resolve("CONTRIBUTING.md")));
    List<Page> pages = new ArrayList<>();
    for (Path file : files) {
      if (Files.exists(file)) {
        pages.add(Page.read(file));
      }
    }
    return pages;
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
