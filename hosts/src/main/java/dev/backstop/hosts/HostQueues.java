package dev.backstop.hosts;

import dev.backstop.testkit.LocalSqs;
import java.util.Map;

/** Two standard queues on ElasticMQ. */
final class HostQueues implements HostBroker {
  private final LocalSqs sqs;
  private final String in;
  private final String out;

  HostQueues(LocalSqs sqs, String application) {
    this.sqs = sqs;
    String name = application.replace('.', '-');
    in = sqs.createQueue(name + "-in");
    out = sqs.createQueue(name + "-out");
  }

  @Override
  public Map<String, String> environment() {
    return Map.ofEntries(
        Map.entry("BROKER", "sqs"),
        Map.entry("SQS", sqs.endpoint().toString()),
        Map.entry("IN", in),
        Map.entry("OUT", out),
        Map.entry("AWS_ACCESS_KEY_ID", "local"),
        Map.entry("AWS_SECRET_ACCESS_KEY", "local"),
        Map.entry("AWS_EC2_METADATA_DISABLED", "true"));
  }

  @Override
  public void send(String payload) {
    sqs.client().sendMessage(message -> message.queueUrl(in).messageBody(payload));
  }

  @Override
  public long unacknowledged() {
    return depth(in);
  }

  @Override
  public long published() {
    return depth(out);
  }

  private long depth(String queue) {
    String[] counts = {"ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"};
    return sqs
        .client()
        .getQueueAttributes(request -> request.queueUrl(queue).attributeNamesWithStrings(counts))
        .attributes()
        .values()
        .stream()
        .mapToLong(Long::parseLong)
        .sum();
  }
}
