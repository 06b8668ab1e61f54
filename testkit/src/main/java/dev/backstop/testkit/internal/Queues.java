package dev.backstop.testkit.internal;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Clients and queues for any SQS emulator. */
public final class Queues {
  public static final String REGION = "us-east-1";

  private Queues() {}

  /** Returns a new client that never looks for credentials, a region or instance metadata. */
  public static SqsClient newClient(URI endpoint) {
    return SqsClient.builder()
        .endpointOverride(endpoint)
        .region(Region.of(REGION))
        .defaultsMode(DefaultsMode.LEGACY)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
        .build();
  }

  /** Creates a queue, FIFO if its name ends in {@code .fifo}, and returns its URL. */
  public static String create(SqsClient client, String name, Map<String, String> attributes) {
    Map<String, String> all = new HashMap<>(attributes);
    if (name.endsWith(".fifo")) {
      all.put("FifoQueue", "true");
    }
    return client.createQueue(queue -> queue.queueName(name).attributesWithStrings(all)).queueUrl();
  }
}
