package dev.backstop.cli;

import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopException;
import dev.backstop.Credentials;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Text;
import dev.backstop.kafka.KafkaDeadLetters;
import dev.backstop.spi.CurrentCredentials;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.sqs.SqsDeadLetters;
import dev.backstop.sqs.spi.SqsClientFactory;
import dev.backstop.triage.Action;
import dev.backstop.triage.Imported;
import dev.backstop.triage.Operator;
import dev.backstop.triage.TriageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import software.amazon.awssdk.services.sqs.SqsClient;

@Command(
    header = "Read dead letters from a file, a Kafka topic or an SQS queue.",
    description =
        "They are unsafe until approved. A rerun goes on where it stopped and stores nothing twice.",
    footer = {
      "  redrive-cli import kept.jsonl",
      "  redrive-cli import --consumer ledger --topic payments-dlt \\",
      "    --bootstrap-servers kafka:9092",
      "  redrive-cli import --consumer ledger \\",
      "    --queue-url https://sqs.eu-west-1.amazonaws.com/123456789012/payments-dlq"
    })
final class ImportCommand extends ChangeCommand {
  private static final int MAX_PROPERTIES_BYTES = 1 << 20;

  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "What export wrote; - for standard input.")
  private @Nullable Path file;

  @Option(
      names = "--consumer",
      paramLabel = "NAME",
      order = 1,
      description = "Who gets the dead letters of a topic or queue.")
  private @Nullable String consumer;

  @Option(
      names = "--topic",
      paramLabel = "NAME",
      order = 2,
      description = "A Kafka dead-letter topic. It is not changed.")
  private @Nullable String topic;

  @Option(
      names = "--bootstrap-servers",
      paramLabel = "LIST",
      order = 3,
      description = "Its brokers, as host:port.")
  private @Nullable String bootstrapServers;

  @Option(
      names = "--properties",
      paramLabel = "FILE",
      order = 4,
      description = "Kafka client properties, as for SASL and TLS.")
  private @Nullable Path properties;

  @Option(
      names = "--kafka-user",
      paramLabel = "NAME",
      order = 5,
      description = "The SASL user, in place of the property sasl.jaas.config.")
  private @Nullable String kafkaUser;

  @Option(
      names = "--kafka-password-file",
      paramLabel = "FILE",
      order = 6,
      description = "That user's password. It is read for each new connection.")
  private @Nullable Path kafkaPasswordFile;

  @Option(
      names = "--group-id",
      paramLabel = "NAME",
      order = 7,
      description =
          "The group that keeps the import's progress. Default: backstop-import-CONSUMER.")
  private @Nullable String groupId;

  @Option(
      names = "--failed-in",
      paramLabel = "GROUP",
      order = 8,
      description =
          "Take only the records that failed in this consumer group, or with '' those that name"
              + " none. Repeatable. Required if the topic holds several groups' records.")
  private List<String> failedIn = new ArrayList<>();

  @Option(
      names = "--queue-url",
      paramLabel = "URL",
      order = 9,
      description = "An SQS dead-letter queue. Each message is deleted from it once it is stored.")
  private @Nullable String queueUrl;

  @Option(
      names = "--region",
      paramLabel = "NAME",
      order = 10,
      description = "Default: that of the queue's URL.")
  private @Nullable String region;

  @Option(
      names = "--endpoint",
      paramLabel = "URL",
      order = 11,
      description = "Default: the host of the queue's URL.")
  private @Nullable String endpoint;

  /** How many of the topic's records {@code --failed-in} leaves out. */
  private long inOtherGroups;

  @Override
  boolean reasonIsOptional() {
    return true;
  }

  @Override
  int run() throws IOException {
    if (Stream.of(file, topic, queueUrl).filter(Objects::nonNull).count() != 1) {
      throw CommandErrors.invalid(
          "Give exactly one source: a FILE, --topic NAME or --queue-url URL.");
    }
    if (topic == null
        && (bootstrapServers != null
            || properties != null
            || groupId != null
            || !failedIn.isEmpty())) {
      throw CommandErrors.invalid(
          "--bootstrap-servers, --properties, --group-id and --failed-in go with --topic."
              + " Leave them out.");
    }
    if ((kafkaUser == null) != (kafkaPasswordFile == null)
        || (kafkaUser != null && topic == null)) {
      throw CommandErrors.invalid(
          "--kafka-user and --kafka-password-file go together, and with --topic.");
    }
    if (queueUrl == null && (region != null || endpoint != null)) {
      throw CommandErrors.invalid("--region and --endpoint go with --queue-url. Leave them out.");
    }
    Imported imported =
        file != null
            ? fromFile(file)
            : topic != null ? fromKafka(topic) : fromSqs(requireNonNull(queueUrl));
    JsonObject result =
        new JsonObject()
            .put("action", Action.IMPORT.label())
            .put("changed", imported.stored())
            .put("duplicates", imported.duplicates());
    json(failedIn.isEmpty() ? result : result.put("inOtherGroups", inOtherGroups));
    screen().blank();
    screen().say(Style.GOOD, HumanFormat.deadLetters(imported.stored()) + " imported.");
    if (imported.duplicates() > 0) {
      screen()
          .say(
              HumanFormat.number(imported.duplicates())
                  + (file == null
                      ? " skipped: already stored, processed, discarded or erased."
                      : " skipped: already stored, processed or erased."));
    }
    next(
        "Imports are unsafe until approved. To see them",
        "causes",
        consumer == null ? "" : Text.option("--consumer", consumer));
    return ExitCode.OK;
  }

  private Imported fromFile(Path path) throws IOException {
    if (consumer != null) {
      throw CommandErrors.invalid(
          "Each line of a file names its own consumer. Leave out --consumer.");
    }
    try (InputStream in = LocalFiles.open(path, host())) {
      Operator operator = operator();
      screen()
          .say(
              "This stores the dead letters from %s, and restores any that were discarded. Nothing is replayed yet."
                  .formatted(LocalFiles.isStandardStream(path) ? "standard input" : path));
      return operator.importFile(in, confirm("Go ahead?"));
    }
  }

  private Imported fromKafka(String name) throws IOException {
    if (bootstrapServers == null) {
      throw CommandErrors.invalid("--topic needs its brokers. Add --bootstrap-servers HOST:PORT.");
    }
    KafkaDeadLetters.Builder builder =
        KafkaDeadLetters.builder().bootstrapServers(bootstrapServers).topic(name);
    if (groupId != null) {
      builder.groupId(groupId);
    }
    if (kafkaUser != null && kafkaPasswordFile != null) {
      Supplier<Credentials> credentials = Credentials.fromFile(kafkaUser, kafkaPasswordFile);
      // A bad file is bad input, which is told before the question and not as the broker's fault.
      new CurrentCredentials("Kafka", credentials).get();
      builder.credentials(credentials);
    }
    Map<String, String> settings = properties == null ? Map.of() : readProperties(properties);
    builder.failedIn(failedIn.toArray(String[]::new));
    KafkaDeadLetters letters =
        CommandErrors.invalidIfRefused(() -> builder.properties(settings).build());
    if (!failedIn.isEmpty()) {
      describeSelection(fromBroker(letters::groups));
    }
    return from(letters, "The topic is not changed.");
  }

  /** Comes before the question, so that a mistyped group is seen in time. */
  private void describeSelection(Map<String, Long> recordsByGroup) {
    Map<String, Long> counts = new TreeMap<>(recordsByGroup);
    failedIn.forEach(group -> counts.putIfAbsent(group, 0L));
    counts.forEach(
        (group, count) -> {
          boolean selected = failedIn.contains(group);
          inOtherGroups += selected ? 0 : count;
          screen()
              .say(
                  "%s: %s %s."
                      .formatted(
                          selected ? "Selected" : "Left out",
                          HumanFormat.count(count, "record"),
                          group.isEmpty() ? "with no group" : "that failed in group " + group));
        });
  }

  private Map<String, String> readProperties(Path path) throws IOException {
    Properties read = new Properties();
    try (InputStream in = LocalFiles.open(path, host())) {
      byte[] bytes = in.readNBytes(MAX_PROPERTIES_BYTES + 1);
      String text =
          Text.utf8(bytes)
              .filter(all -> bytes.length <= MAX_PROPERTIES_BYTES && !all.contains("\0"))
              .orElseThrow(
                  () ->
                      CommandErrors.invalid(
                          path
                              + " is not a properties file of at most 1 MiB. Save it as UTF-8 text."));
      read.load(new StringReader(text.replaceFirst("^\ufeff", "")));
    } catch (IllegalArgumentException e) {
      throw CommandErrors.invalid(path + " has a malformed escape. Write each backslash twice.");
    }
    return read.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, name -> read.getProperty(name, "")));
  }

  private Imported fromSqs(String url) throws IOException {
    SqsClientFactory clients = new SqsClientFactory(host().environment(), "--");
    try (SqsClient client =
        CommandErrors.invalidIfRefused(() -> clients.builder(url, region, endpoint)).build()) {
      return from(
          CommandErrors.invalidIfRefused(
              () -> SqsDeadLetters.builder().client(client).queueUrl(url).build()),
          "Each is deleted from the queue once it is stored.");
    }
  }

  private Imported from(DeadLetterSource source, String effectOnSource) throws IOException {
    if (consumer == null) {
      throw CommandErrors.invalid(
          "Say which consumer gets the dead letters, with --consumer NAME.");
    }
    Operator operator = operator();
    screen()
        .say(
            "This stores the dead letters from %s for %s. %s Nothing is replayed yet."
                .formatted(source.name(), consumer, effectOnSource));
    String name = consumer;
    String reason = confirm("Go ahead?");
    return fromBroker(() -> operator.importFrom(source, name, reason));
  }

  private static <T> T fromBroker(Supplier<T> call) {
    try {
      return call.get();
    } catch (TriageException e) {
      throw e;
    } catch (BackstopException e) {
      throw new TriageException(
          TriageException.Problem.UNAVAILABLE, String.valueOf(e.getMessage()), e);
    }
  }
}
