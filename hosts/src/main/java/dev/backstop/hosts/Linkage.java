package dev.backstop.hosts;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Finds the classes, methods and fields that some classes use and a class path lacks. The JVM would
 * find each only when a thread got there, which for a rare failure's path may be in production.
 */
final class Linkage {
  private final List<JarFile> jars;
  private final Map<String, Optional<ClassOutline>> outlines = new HashMap<>();

  private Linkage(List<JarFile> jars) {
    this.jars = jars;
  }

  /**
   * Says in words what is missing.
   *
   * @param users how the names of the classes to check begin
   * @param optional how the names of the classes that may be absent begin
   */
  static List<String> broken(List<Path> classPath, String users, List<String> optional)
      throws IOException {
    List<JarFile> jars = new ArrayList<>();
    try {
      for (Path jar : classPath) {
        jars.add(new JarFile(jar.toFile()));
      }
      return new Linkage(jars).broken(users, optional);
    } finally {
      for (JarFile jar : jars) {
        jar.close();
      }
    }
  }

  private List<String> broken(String users, List<String> optional) throws IOException {
    Set<String> problems = new TreeSet<>();
    for (String user : classesIn(users)) {
      for (ClassOutline.Use use : outline(user).orElseThrow().uses()) {
        if (outline(use.owner()).isEmpty()) {
          if (optional.stream().noneMatch(use.owner()::startsWith)) {
            problems.add("%s needs the class %s".formatted(user, use.owner()));
          }
        } else if (!use.member().isEmpty() && !offers(use.owner(), use.member())) {
          problems.add("%s needs %s.%s".formatted(user, use.owner(), use.member()));
        }
      }
    }
    return List.copyOf(problems);
  }

  private List<String> classesIn(String prefix) {
    return jars.stream()
        .flatMap(jar -> Collections.list(jar.entries()).stream())
        .map(JarEntry::getName)
        .filter(file -> file.endsWith(".class"))
        .map(file -> file.replaceFirst("\\.class$", "").replace('/', '.'))
        .filter(name -> name.startsWith(prefix))
        .toList();
  }

  private boolean offers(String type, String member) throws IOException {
    Optional<ClassOutline> outline = outline(type);
    if (outline.isEmpty()) {
      return false;
    }
    if (outline.get().members().contains(member)) {
      return true;
    }
    for (String parent : outline.get().parents()) {
      if (!member.startsWith("<init>") && offers(parent, member)) {
        return true;
      }
    }
    return false;
  }

  private Optional<ClassOutline> outline(String type) throws IOException {
    Optional<ClassOutline> outline = outlines.get(type);
    if (outline == null) {
      outline = read(type.replace('.', '/') + ".class");
      outlines.put(type, outline);
    }
    return outline;
  }

  private Optional<ClassOutline> read(String file) throws IOException {
    for (JarFile jar : jars) {
      JarEntry entry = jar.getJarEntry(file);
      if (entry != null) {
        try (InputStream in = jar.getInputStream(entry)) {
          return Optional.of(ClassOutline.read(in));
        }
      }
    }
    try (InputStream jdk = ClassLoader.getPlatformClassLoader().getResourceAsStream(file)) {
      return jdk == null ? Optional.empty() : Optional.of(ClassOutline.read(jdk));
    }
  }
}
