package dev.backstop;

import com.fasterxml.jackson.databind.DatabindException;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.backstop.internal.json.PayloadTypeCheck;
import dev.backstop.internal.json.StrictJson;
import java.io.IOException;

/** See {@link Decoder#json}. */
final class JsonDecoder<T> implements Decoder<T> {
  // A schema registry's serializer writes a zero, then a schema's id in four bytes or more.
  private static final int REGISTRY_PREFIX = 5;

  private final ObjectReader reader;

  JsonDecoder(Class<T> type) {
    PayloadTypeCheck.check(type);
    this.reader = StrictJson.MAPPER.readerFor(type);
  }

  @Override
  public T decode(byte[] bytes) throws IOException {
    if (bytes.length == 0) {
      throw new PermanentException("the payload is empty, but JSON was expected");
    }
    try {
      return reader.readValue(bytes);
    } catch (IOException e) {
      // Asked only after a failure, since JSON in UTF-16 starts with a zero too.
      if (bytes[0] == 0 && bytes.length > REGISTRY_PREFIX && !(e instanceof DatabindException)) {
        throw new PermanentException(
            "the payload starts with a zero byte, as a schema registry's records do; decode it with"
                + " KafkaDecoder.of and the registry's deserializer");
      }
      throw e;
    }
  }
}
