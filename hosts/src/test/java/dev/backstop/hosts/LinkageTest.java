package dev.backstop.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles a user against a library, and checks it against other versions of that library. */
class LinkageTest {
  private static final String LIBRARY =
      """
      package library;
      public class Api extends java.util.ArrayList<String> {
        public int field;
        public int count() { return 0; }
        public void referenced() {}
        public static class Failure extends RuntimeException {}
      }
      """;
  private static final String USER =
      """
      package user;
      class User {
        Runnable use(library.Api api) {
          try { api.field = api.count() + api.size(); } catch (library.Api.Failure e) {}
          return api::referenced;
        }
      }
      """;

  @TempDir Path directory;
  private Path library;
  private Path user;

  @BeforeEach
  void compile() throws IOException {
    library = jar("library", "Api", LIBRARY, directory);
    user = jar("user", "User", USER, library);
  }

  @Test
  void findsNothingInTheVersionThatItWasCompiledAgainst() throws IOException {
    assertThat(Linkage.broken(List.of(user, library), "user.", List.of())).isEmpty();
  }

  @Test
  void findsWhatAnOlderVersionLacksOrDeclaresWithAnotherType() throws IOException {
    String source = "package library; public class Api { public long count() { return 0; } }";
    Path older = jar("older", "Api", source, directory);

    assertThat(Linkage.broken(List.of(user, older), "user.", List.of()))
        .containsExactlyInAnyOrder(
            "user.User needs library.Api.count:()I",
            "user.User needs library.Api.field:I",
            "user.User needs library.Api.referenced:()V",
            "user.User needs library.Api.size:()I",
            "user.User needs the class library.Api$Failure");
  }

  @Test
  void onlyAnOptionalLibraryMayBeAbsent() throws IOException {
    assertThat(Linkage.broken(List.of(user), "user.", List.of("library."))).isEmpty();
    assertThat(Linkage.broken(List.of(user), "user.", List.of()))
        .contains("user.User needs the class library.Api");
  }

  private Path jar(String name, String type, String source, Path classPath) throws IOException {
    Path classes = Files.createDirectory(directory.resolve(name));
    Path file = Files.writeString(classes.resolve(type + ".java"), source);
    Path jar = directory.resolve(name + ".jar");
    run("javac", "-cp", classPath.toString(), "-d", classes.toString(), file.toString());
    run("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  private static void run(String tool, String... args) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, args))
        .isZero();
  }
}
