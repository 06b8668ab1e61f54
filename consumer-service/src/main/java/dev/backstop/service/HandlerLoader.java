package dev.backstop.service;

import dev.backstop.MessageHandler;
import dev.backstop.settings.spi.GivenHandler;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads the user's handlers, and closes those that can be closed. */
final class HandlerLoader implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HandlerLoader.class);

  private final URLClassLoader loader;
  private final ClassLoader previous = Thread.currentThread().getContextClassLoader();
  private final List<AutoCloseable> closeable = new ArrayList<>();

  /** Also becomes this thread's context loader, where Kafka and others look for plug-ins. */
  HandlerLoader(Path directory, List<String> classpath, FileErrors errors) {
    List<URL> urls = new ArrayList<>();
    for (String entry : classpath) {
      try {
        for (Path path : expand(directory, entry)) {
          urls.add(path.toRealPath().toUri().toURL());
        }
      } catch (IOException | InvalidPathException e) {
        errors.refuse(
            "classpath",
            "cannot find %s from %s; build it, or correct the path".formatted(entry, directory));
      }
    }
    loader = new HandlerClasses(urls.toArray(URL[]::new), HandlerLoader.class.getClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
  }

  /**
   * Makes a new handler.
   *
   * @throws IllegalArgumentException saying why it cannot
   */
  Object create(String className) {
    try {
      Class<?> type = Class.forName(className, false, loader);
      if (!GivenHandler.isHandler(type)) {
        throw new IllegalArgumentException(
            className + " must implement " + MessageHandler.class.getName() + " or BatchHandler");
      }
      Object handler = type.getConstructor().newInstance();
      if (handler instanceof AutoCloseable resource) {
        closeable.add(resource);
      }
      return handler;
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "no class %s; give its full name (Outer$Inner if nested), and its jar under classpath"
              .formatted(className),
          e);
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      throw new IllegalArgumentException(
          "constructing %s threw %s".formatted(className, e.getCause()), e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          className
              + " must be a public, concrete class with a public constructor without parameters",
          e);
    } catch (LinkageError e) {
      throw new IllegalArgumentException(
          "cannot load %s: %s; list the jars it needs under classpath, and build it for this JDK"
              .formatted(className, e),
          e);
    }
  }

  private static List<Path> expand(Path directory, String entry) throws IOException {
    if (!entry.endsWith("/*")) {
      return List.of(directory.resolve(entry));
    }
    try (Stream<Path> files =
        Files.list(directory.resolve(entry.substring(0, entry.length() - 1)))) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
  }

  /** Leaves the loader open, since the user's shutdown hooks may still load classes. */
  @Override
  public void close() {
    for (AutoCloseable handler : closeable) {
      try {
        handler.close();
      } catch (Exception e) {
        log.warn("Closing {} failed.", handler.getClass().getName(), e);
      }
    }
    Thread.currentThread().setContextClassLoader(previous);
  }
}
