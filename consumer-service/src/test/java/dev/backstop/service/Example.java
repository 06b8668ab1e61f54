package dev.backstop.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The example's own YAML file, schema and classes, on the test servers. */
final class Example {
  private static final Path DIRECTORY = Servers.ROOT.resolve("examples/service");

  static {
    Servers.KAFKA.createTopic("payments", 2);
  }

  final String url = Servers.POSTGRES.createDatabase();
  final String queue = Servers.SQS.createQueue("payments-" + UUID.randomUUID());

  Example() throws Exception {
    Servers.sql(url, Files.readString(DIRECTORY.resolve("schema.sql")));
  }

  /** Restarts it as Compose does: on a busy machine, the first call to a server can time out. */
  ServiceProcess start(Path directory, String databaseUrl) throws IOException {
    ServiceProcess service = launch(directory, databaseUrl);
    for (int restarts = 0; restarts < 2 && !service.becomesReady(); restarts++) {
      service.close();
      service = launch(directory, databaseUrl);
    }
    return service;
  }

  private ServiceProcess launch(Path directory, String databaseUrl) throws IOException {
    return new ServiceProcess(
        DIRECTORY.resolve("consumer.yaml"),
        directory,
        Map.of("HANDLERS", "target/classes", "BACKSTOP_DB_URL", databaseUrl, "QUEUE_URL", queue));
  }

  void payByCard(String currency, List<String> ids) throws Exception {
    Servers.send(
        ids.stream()
            .map(id -> new ProducerRecord<>("payments", id, payment(id, currency)))
            .toList());
  }

  void payByBank(String currency, String id) {
    Servers.SQS
        .client()
        .sendMessage(send -> send.queueUrl(queue).messageBody(payment(id, currency)));
  }

  void acceptEveryCurrency() throws SQLException {
    Servers.sql(url, "alter table ledger drop constraint known_currency");
  }

  List<String> ledger() throws SQLException {
    return Servers.sql(url, "select id from ledger order by id");
  }

  private static String payment(String id, String currency) {
    return "{\"id\":\"%s\",\"cents\":100,\"currency\":\"%s\"}".formatted(id, currency);
  }
}
