package dev.backstop.settings.spi;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.backstop.Decoder;
import dev.backstop.MessageHandler;
import dev.backstop.settings.ConfigurableHandler;
import java.lang.reflect.Type;
import java.util.Optional;

/** Finds a handler's decoder. */
final class HandlerDecoders {
  private HandlerDecoders() {}

  static <T> Decoder<T> of(MessageHandler<T> handler, Type handlerType) {
    Optional<Decoder<T>> own =
        handler instanceof ConfigurableHandler<T> configurable
            ? configurable.decoder()
            : Optional.empty();
    return own.orElseGet(() -> bySignature(handlerType));
  }

  @SuppressWarnings("unchecked") // The signature says that the payload class is T.
  private static <T> Decoder<T> bySignature(Type handlerType) {
    JavaType[] arguments =
        TypeFactory.defaultInstance()
            .constructType(handlerType)
            .findTypeParameters(MessageHandler.class);
    if (arguments.length == 0
        || arguments[0].isJavaLangObject()
        || arguments[0].hasGenericTypes()) {
      throw new IllegalArgumentException(
          "cannot tell how to decode payloads for %s; implement MessageHandler<SomeClass>, or ConfigurableHandler.decoder()"
              .formatted(handlerType.getTypeName()));
    }
    Class<?> payload = arguments[0].getRawClass();
    if (payload == byte[].class) {
      return (Decoder<T>) Decoder.bytes();
    }
    try {
      return (Decoder<T>) (payload == String.class ? Decoder.text() : Decoder.json(payload));
    } catch (IllegalArgumentException undecodable) {
      throw new IllegalArgumentException(
          undecodable.getMessage() + ", and return it from ConfigurableHandler.decoder()",
          undecodable);
    }
  }
}
