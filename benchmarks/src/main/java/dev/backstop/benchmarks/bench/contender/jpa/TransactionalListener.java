package dev.backstop.benchmarks.bench.contender.jpa;

import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.transaction.annotation.Transactional;

/** The peer. It marks an event as done through JDBC, which costs it less than an entity would. */
class TransactionalListener {
  private static final String CLAIM =
      "insert into processed (id) values (?) on conflict do nothing";

  private final JdbcTemplate jdbc;
  private final Bookkeeper bookkeeper;

  TransactionalListener(JdbcTemplate jdbc, Bookkeeper bookkeeper) {
    this.jdbc = jdbc;
    this.bookkeeper = bookkeeper;
  }

  @KafkaListener(topics = "#{spec.source.name}", groupId = "#{spec.source.group}")
  @Transactional
  public void listen(ConsumerRecord<byte[], byte[]> record) {
    LedgerEvent event = LedgerEvent.parse(record.value());
    if (jdbc.update(CLAIM, UUID.fromString(event.id())) == 1) {
      bookkeeper.book(event);
    }
  }
}
