package dev.backstop.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class HandlerClassesTest {
  private static final String PROTOBUF = "com.google.protobuf.ByteString";

  @Test
  void handlerKeepsItsOwnProtobufAndSharesTheRest() throws Exception {
    ClassLoader service = getClass().getClassLoader();
    URL[] jars = {jarOf(service.loadClass(PROTOBUF)), jarOf(Logger.class)};
    try (HandlerClasses classes = new HandlerClasses(jars, service)) {
      assertThat(classes.loadClass(PROTOBUF).getClassLoader()).isSameAs(classes);
      assertThat(classes.loadClass(Logger.class.getName())).isSameAs(Logger.class);
    }
  }

  private static URL jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
