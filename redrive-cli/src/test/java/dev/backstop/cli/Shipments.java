package dev.backstop.cli;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.PermanentException;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.spi.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** A consumer of Avro records behind a registry's prefix, which refuses every one. */
public final class Shipments {
  private static final byte[] PREFIX = {0, 0, 0, 0, 17};
  private static final Schema SCHEMA =
      SchemaBuilder.record("Shipment")
          .fields()
          .requiredString("order")
          .requiredString("phone")
          .requiredInt("grams")
          .endRecord();

  private Shipments() {}

  public static ConsumerBuilder<GenericRecord> consumer(String name, Store store, String topic) {
    Decoder<GenericRecord> decoder =
        bytes ->
            new GenericDatumReader<GenericRecord>(SCHEMA)
                .read(
                    null,
                    DecoderFactory.get()
                        .binaryDecoder(bytes, PREFIX.length, bytes.length - PREFIX.length, null));
    return BackstopConsumer.builder(name, decoder)
        .source(
            KafkaSource.builder()
                .bootstrapServers(Servers.kafka().bootstrapServers())
                .topics(topic)
                .groupId(name + topic)
                .build())
        .store(store)
        .redact(text -> text.replaceAll("\\+\\d{8,}", "[phone]"))
        .handler(
            (message, ctx) -> {
              throw new PermanentException("too heavy");
            });
  }

  public static byte[] of(String order, int grams) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(PREFIX);
    new GenericDatumWriter<GenericRecord>(SCHEMA)
        .write(
            new GenericRecordBuilder(SCHEMA)
                .set("order", order)
                .set("phone", "+15550100")
                .set("grams", grams)
                .build(),
            EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }
}
