package dev.backstop.testkit;

import dev.backstop.testkit.internal.Loopback;
import dev.backstop.testkit.internal.Queues;
import java.net.URI;
import java.util.Map;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * ElasticMQ, a server that speaks the Amazon SQS API, in this JVM. Needs {@code
 * org.elasticmq:elasticmq-rest-sqs_2.13} and {@code software.amazon.awssdk:sqs}.
 *
 * <p>Its region is {@code us-east-1}, it accepts any credentials, and it keeps messages in memory.
 * Thread-safe.
 */
public final class LocalSqs implements AutoCloseable {
  private final URI endpoint;
  private final SqsClient client;
  private final ElasticMq server;

  private LocalSqs(int port) {
    endpoint = URI.create("http://" + Loopback.HOST + ":" + port);
    client = Queues.newClient(endpoint);
    server = new ElasticMq(port);
  }

  /** Starts a server on a free port. */
  public static LocalSqs start() {
    return builder().start();
  }

  /** Returns a builder for a server with other settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the value for a client's {@code endpointOverride}. */
  public URI endpoint() {
    return endpoint;
  }

  /** Returns a shared client with static credentials, which {@link #close} closes. */
  public SqsClient client() {
    return client;
  }

  /** Creates a queue and returns its URL. A name that ends in {@code .fifo} makes a FIFO queue. */
  public String createQueue(String name) {
    return createQueue(name, Map.of());
  }

  /** Creates a queue with attributes such as {@code VisibilityTimeout}, and returns its URL. */
  public String createQueue(String name, Map<String, String> attributes) {
    return Queues.create(client, name, attributes);
  }

  /** Ends the server and drops its queues. */
  @Override
  public void close() {
    client.close();
    server.stop();
  }

  /** Settings of a {@link LocalSqs}. */
  public static final class Builder {
    private int port;

    private Builder() {}

    /** Sets the port. The default, 0, takes a free one. */
    public Builder port(int port) {
      this.port = port;
      return this;
    }

    /** Starts the server and returns once it accepts connections. */
    public LocalSqs start() {
      OptionalDependency.require(
          "LocalSqs",
          "org.elasticmq.rest.sqs.SQSRestServer",
          "org.elasticmq:elasticmq-rest-sqs_2.13");
      OptionalDependency.require(
          "LocalSqs",
          "software.amazon.awssdk.services.sqs.SqsClient",
          "software.amazon.awssdk:sqs");
      return new LocalSqs(Loopback.portFor("SQS", port));
    }
  }
}
