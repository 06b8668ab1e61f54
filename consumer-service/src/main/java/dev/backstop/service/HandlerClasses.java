package dev.backstop.service;

import java.net.URL;
import java.net.URLClassLoader;

/**
 * The classes under {@code classpath}. The service has Protobuf and Gson only for Tink, and
 * generated code needs its own version of Protobuf, so a handler's copies of those two come first.
 */
final class HandlerClasses extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  HandlerClasses(URL[] urls, ClassLoader service) {
    super("handlers", urls, service);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    boolean ownFirst =
        name.startsWith("com.google.protobuf.") || name.startsWith("com.google.gson.");
    if (!ownFirst || findResource(name.replace('.', '/') + ".class") == null) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }
}
