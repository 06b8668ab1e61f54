package dev.backstop.service;

import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.LocalSqs;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** The servers that this module's tests share. They end with the JVM. */
final class Servers {
  static final LocalPostgres POSTGRES = LocalPostgres.start();
  static final LocalKafka KAFKA = LocalKafka.start();
  static final LocalSqs SQS = LocalSqs.start();
  static final Path ROOT = Path.of(System.getProperty("backstop.root"));

  private Servers() {}

  static void await(ThrowingRunnable assertion) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .untilAsserted(assertion);
  }

  static void send(List<ProducerRecord<String, String>> records) throws Exception {
    try (var producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", KAFKA.bootstrapServers(), "linger.ms", 0),
            new StringSerializer(),
            new StringSerializer())) {
      for (var record : records) {
        producer.send(record).get();
      }
    }
  }

  /** Runs the SQL, and returns the first column of its rows. */
  static List<String> sql(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      List<String> column = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          column.add(rows.getString(1));
        }
      }
      return column;
    }
  }

  static void markFixedAndRedrive(Triage triage, String consumer) {
    Filter filter = Filter.all().consumer(consumer);
    Operator operator = triage.as("test");
    operator.markFixed(filter, "fixed");
    operator.confirm(operator.plan(filter, RedriveOptions.defaults()).id().orElseThrow(), "fixed");
  }
}
