package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.kafka.core.KafkaTemplate;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

@Tag("lengthy")
class ImportTest {
  private final Shop shop = new Shop().start();
  private final Cli cli = shop.cli;
  @TempDir Path directory;

  @AfterEach
  void close() {
    shop.close();
    System.clearProperty("aws.accessKeyId");
    System.clearProperty("aws.secretAccessKey");
  }

  @Test
  @SuppressWarnings("unchecked")
  void whatSpringKafkaWroteInBothStylesIsImportedApprovedAndAppliedOnce() throws IOException {
    try (var spring = SpringApplication.start()) {
      KafkaTemplate<String, String> template = spring.getBean(KafkaTemplate.class);
      for (String topic : List.of(SpringApplication.RECOVERED, SpringApplication.RETRYABLE)) {
        template.send(topic, "k1", topic + " 1");
        template.send(topic, "k2", topic + " 2");
      }
      assertThat(headersOfTwoRecords("recovered-dlt")).contains("kafka_dlt-original-offset");
      assertThat(headersOfTwoRecords("retryable-dlt"))
          .contains("kafka_original-offset")
          .doesNotContain("kafka_dlt-original-offset");
    }
    Path properties =
        Files.writeString(directory.resolve("client.properties"), "\ufeffclient.id=import\r\n");
    String fromKafka =
        "import --consumer ledger --yes --json --bootstrap-servers "
            + Servers.kafka().bootstrapServers();

    assertThat(
            cli.ok(fromKafka + " --topic recovered-dlt --properties", properties).each("changed"))
        .containsExactly("2");
    assertThat(cli.ok(fromKafka + " --topic retryable-dlt").each("changed")).containsExactly("2");
    Cli.Output listed = cli.ok("list --json");
    assertThat(listed.each("origin"))
        .containsExactlyInAnyOrder(
            "kafka:recovered/0@0",
            "kafka:recovered/0@1",
            "kafka:retryable/0@0",
            "kafka:retryable/0@1");
    assertThat(listed.each("summary")).allMatch(summary -> summary.contains("ArithmeticException"));
    assertThat(listed.each("reason")).allMatch(reason -> reason.contains("cannot book"));
    assertThat(listed.each("summary"))
        .allMatch(summary -> summary.matches(".*kafka:(\\w+)-dlt, failed in group \\1.*"));
    approveAndRedrive();

    for (String topic : List.of("recovered-dlt", "retryable-dlt")) {
      JsonNode again = cli.ok(fromKafka + " --group-id from-the-start --topic", topic).json();
      assertThat(List.of(again.get("changed").intValue(), again.get("duplicates").intValue()))
          .containsExactly(0, 2);
    }
    assertThat(shop.ledger())
        .containsExactlyInAnyOrder("recovered 1", "recovered 2", "retryable 1", "retryable 2");
    cli.run(fromKafka + " --topic no-such-topic").fails(ExitCode.UNAVAILABLE, "no-such-topic");
  }

  @Test
  void aTopicThatSeveralGroupsShareIsImportedOnlyForTheNamedOnes() {
    Servers.kafka().createTopic("shared-dlt", 1);
    String servers = Servers.kafka().bootstrapServers();
    try (var producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", servers), new StringSerializer(), new StringSerializer())) {
      for (String group : List.of("ledger", "mailer", "mailer")) {
        ProducerRecord<String, String> record = new ProducerRecord<>("shared-dlt", "k", group);
        record.headers().add("kafka_dlt-original-consumer-group", group.getBytes(UTF_8));
        producer.send(record);
      }
    }
    String command =
        "import --consumer ledger --yes --topic shared-dlt --bootstrap-servers " + servers;

    cli.run(command).fails(ExitCode.REFUSED, "--failed-in");
    assertThat(cli.ok(command + " --failed-in legder").out())
        .contains("Selected: 0 records", "Left out: 2 records that failed in group mailer");
    Cli.Output imported = cli.ok(command + " --failed-in ledger --json");
    assertThat(imported.each("changed")).containsExactly("1");
    assertThat(imported.each("inOtherGroups")).containsExactly("2");
    approveAndRedrive();

    assertThat(shop.ledger()).containsExactly("ledger");
  }

  private static Set<String> headersOfTwoRecords(String topic) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (var reader =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                Servers.kafka().bootstrapServers(),
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                50),
            new StringDeserializer(),
            new StringDeserializer())) {
      reader.assign(List.of(new TopicPartition(topic, 0)));
      Shop.until(
          () -> {
            reader.poll(Duration.ofMillis(100)).forEach(records::add);
            return records.size() == 2;
          });
    }
    return Stream.of(records.get(0).headers().toArray())
        .map(header -> header.key())
        .collect(Collectors.toSet());
  }

  @Test
  void whatARedrivePolicyMovedIsImportedApprovedAndAppliedOnce() {
    SqsClient sqs = Servers.sqs().client();
    String dlq = Servers.sqs().createQueue("payments-dlq");
    String policy =
        "{\"maxReceiveCount\":\"1\",\"deadLetterTargetArn\":\"%s\"}"
            .formatted(attribute(dlq, QueueAttributeName.QUEUE_ARN));
    String queue = Servers.sqs().createQueue("payments", Map.of("RedrivePolicy", policy));
    Stream.of("one", "two", "three")
        .forEach(body -> sqs.sendMessage(send -> send.queueUrl(queue).messageBody(body)));
    Shop.until(
        () -> {
          sqs.receiveMessage(
              receive -> receive.queueUrl(queue).maxNumberOfMessages(10).visibilityTimeout(0));
          return attribute(dlq, QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES).equals("3");
        });
    System.setProperty("aws.accessKeyId", "test");
    System.setProperty("aws.secretAccessKey", "test");
    String fromSqs =
        "import --json --region us-east-1 --endpoint "
            + Servers.sqs().endpoint()
            + " --queue-url "
            + dlq;

    cli.run(fromSqs + " --consumer ledger").exits(ExitCode.REFUSED);
    cli.run(fromSqs + " --consumer nobody --yes").fails(ExitCode.NOT_FOUND, "nobody");
    cli.run(fromSqs + "-typo --consumer ledger --yes")
        .fails(ExitCode.UNAVAILABLE, "payments-dlq-typo");
    assertThat(attribute(dlq, QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES)).isEqualTo("3");
    assertThat(cli.ok(fromSqs + " --consumer ledger --yes").each("changed")).containsExactly("3");
    approveAndRedrive();

    assertThat(attribute(dlq, QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES)).isEqualTo("0");
    assertThat(attribute(dlq, QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE))
        .isEqualTo("0");
    assertThat(shop.ledger()).containsExactlyInAnyOrder("one", "two", "three");
  }

  private static String attribute(String queue, QueueAttributeName name) {
    return Servers.sqs()
        .client()
        .getQueueAttributes(get -> get.queueUrl(queue).attributeNames(name))
        .attributes()
        .get(name);
  }

  private void approveAndRedrive() {
    assertThat(cli.ok("list --json").each("verdict")).containsOnly("unsafe");
    cli.run("redrive --yes").exits(ExitCode.REFUSED);
    cli.ok("approve --consumer ledger --accept imported --yes --reason 'never applied'");
    cli.ok("redrive --yes --wait");
    assertThat(cli.ok("list --json").lines()).isEmpty();
  }

  @Test
  void anExportIsReadBackHoweverItWasSavedAndABrokenLineIsNamed() throws IOException {
    shop.sendMany("down", 3).awaitDeadLetters(3);
    Path file = directory.resolve("kept.jsonl");
    assertThat(cli.ok("export --json --output", file).each("exported")).containsExactly("3");
    cli.run("export --output", file).fails(ExitCode.INVALID, "exists");
    cli.run("export --consumer nobody --output", directory.resolve("other"))
        .exits(ExitCode.NOT_FOUND);
    assertThat(directory.toFile().list()).containsExactly("kept.jsonl");
    assertThat(Files.getPosixFilePermissions(file))
        .allMatch(right -> right.name().startsWith("OWNER"));
    List<String> lines = Files.readAllLines(file);

    try (Shop other = new Shop().start()) {
      other.fix();
      other
          .cli
          .reading((lines.get(0) + "\n{\"broken\n").getBytes(UTF_8))
          .run("import - --yes")
          .fails(ExitCode.INVALID, "ine 2");
      Files.writeString(file, "\ufeff" + String.join("\r\n\r\n", lines));
      assertThat(other.cli.ok("import --yes", file).out())
          .contains("2 dead letters imported", "1 skipped");
      other.cli.ok(
          other.cli.ok("causes").suggestion("approve").replace("...", "checked") + " --yes");
      other.cli.ok("redrive --yes --wait");

      assertThat(other.ledger()).containsExactlyInAnyOrder("down 0", "down 1", "down 2");
    }
  }
}
