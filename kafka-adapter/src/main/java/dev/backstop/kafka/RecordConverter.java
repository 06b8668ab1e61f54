package dev.backstop.kafka;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** Converts between Kafka's records and ours, keeping nulls, repeated headers and their order. */
final class RecordConverter {
  private RecordConverter() {}

  static RawMessage toMessage(ConsumerRecord<byte[], byte[]> record) {
    return new RawMessage(
        Origin.kafka(record.topic(), record.partition(), record.offset()),
        record.key(),
        record.value(),
        fromKafka(record.headers()),
        record.timestamp(),
        null);
  }

  static Headers toKafka(List<Header> headers) {
    Headers converted = new RecordHeaders();
    headers.forEach(header -> converted.add(header.name(), header.value()));
    return converted;
  }

  private static List<Header> fromKafka(Headers headers) {
    var all = headers.toArray();
    if (all.length == 0) {
      return List.of();
    }
    Header[] converted = new Header[all.length];
    for (int i = 0; i < all.length; i++) {
      converted[i] = Header.ofBytes(all[i].key(), all[i].value());
    }
    return List.of(converted);
  }
}
