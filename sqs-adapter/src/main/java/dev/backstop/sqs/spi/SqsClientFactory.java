package dev.backstop.sqs.spi;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;

/**
 * Chooses the region and the endpoint of the client for a queue, in the same way for the CLI, the
 * service and Spring. Makes no call. Credentials are left to the AWS SDK.
 */
public final class SqsClientFactory {
  private final Map<String, String> environment;
  private final String keyPrefix;

  /**
   * A factory that finds {@code AWS_REGION} in this environment.
   *
   * @param keyPrefix goes before a setting's key in an error: {@code --} where it is an option
   */
  public SqsClientFactory(Map<String, String> environment, String keyPrefix) {
    this.environment = environment;
    this.keyPrefix = keyPrefix;
  }

  /**
   * A builder whose client reaches this queue.
   *
   * @param region null for that of the URL, or else that of the environment
   * @param endpoint null to go by the URL's host
   * @throws IllegalArgumentException naming the setting that is missing or wrong
   */
  public SqsClientBuilder builder(
      String queueUrl, @Nullable String region, @Nullable String endpoint) {
    URI queue = url("queue-url", queueUrl);
    SqsHost host = SqsHost.of(queue);
    String chosen = region(region, host);
    SqsClientBuilder client = SqsClient.builder().region(Region.of(chosen));
    if (endpoint != null) {
      return calling(url("endpoint", endpoint), client);
    }
    if (host.isOutside(chosen)) {
      throw new IllegalArgumentException(
          "%sregion is %s, but the queue's URL is in %s; remove the region, or correct the URL"
              .formatted(keyPrefix, chosen, host.region().orElseThrow()));
    }
    // Left to choose the endpoint, the SDK honours AWS_USE_FIPS_ENDPOINT and the like.
    if (host.isRegional()) {
      return client;
    }
    return host.isDualStack() ? client.dualstackEnabled(true) : calling(queue.resolve("/"), client);
  }

  /**
   * Reads the value of a setting that is a URL.
   *
   * @throws IllegalArgumentException if it is no HTTP URL with a host
   */
  public URI url(String key, String text) {
    String refusal =
        keyPrefix
            + key
            + " must be a URL that starts with https:// or http://, not a name or an ARN";
    try {
      URI url = new URI(text);
      if (url.getHost() == null || !text.matches("https?://.+")) {
        throw new IllegalArgumentException(refusal);
      }
      return url;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(refusal, e);
    }
  }

  /** The SDK refuses a given endpoint while it is also asked to find a FIPS or dual-stack one. */
  private static SqsClientBuilder calling(URI endpoint, SqsClientBuilder client) {
    return client.endpointOverride(endpoint).fipsEnabled(false).dualstackEnabled(false);
  }

  /** Never the SDK's own search, which may call the network while settings are only checked. */
  private String region(@Nullable String given, SqsHost host) {
    return unlessBlank(given)
        .or(host::region)
        .or(() -> unlessBlank(System.getProperty("aws.region")))
        .or(() -> unlessBlank(environment.get("AWS_REGION")))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the queue's URL names no region; set %sregion or AWS_REGION"
                        .formatted(keyPrefix)));
  }

  private static Optional<String> unlessBlank(@Nullable String text) {
    return Optional.ofNullable(text).map(String::strip).filter(value -> !value.isEmpty());
  }
}
