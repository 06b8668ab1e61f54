package dev.backstop.settings;

import dev.backstop.Decoder;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Source;
import dev.backstop.sqs.SnsDecoder;
import dev.backstop.sqs.SqsDestination;
import dev.backstop.sqs.SqsSource;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;

/** The only class that touches the SQS adapter, so that the rest loads without it. */
final class SqsParts {
  private static final Pattern AWS_HOST =
      Pattern.compile(".*\\.(amazonaws\\.com(\\.cn)?|api\\.aws)");
  private static final Pattern REGION_IN_HOST =
      Pattern.compile("(?:^|\\.)([a-z]{2,4}(?:-[a-z]+)+-\\d+)\\.");

  private final Function<Class<?>, @Nullable Object> applicationClients;
  private final List<SqsClient> ownClients = new ArrayList<>();

  SqsParts(Function<Class<?>, @Nullable Object> applicationClients) {
    this.applicationClients = applicationClients;
  }

  static <T> Decoder<T> unwrapSns(Decoder<T> decoder) {
    return SnsDecoder.unwrap(decoder);
  }

  Source source(SqsSettings settings, Problems problems) {
    SqsSource.Builder source = SqsSource.builder();
    problems.set("sqs.visibility-timeout", settings.visibilityTimeout(), source::visibilityTimeout);
    problems.set("sqs.wait-time", settings.waitTime(), source::waitTime);
    String queueUrl = settings.queueUrl();
    if (queueUrl == null) {
      throw new IllegalArgumentException("queue-url is required");
    }
    return source
        .queueUrl(queueUrl)
        .client(client(queueUrl, settings.region(), settings.endpoint()))
        .build();
  }

  Destination destination(String queueUrl, @Nullable String region, @Nullable SqsSettings source) {
    String endpoint = null;
    if (source != null && region == null) {
      String host = url("queue-url", queueUrl).getHost();
      boolean beside =
          source.queueUrl() != null && host.equals(url("queue-url", source.queueUrl()).getHost());
      endpoint = beside ? source.endpoint() : null;
      region = beside || regionIn(host).isEmpty() ? source.region() : null;
    }
    return SqsDestination.builder()
        .queueUrl(queueUrl)
        .client(client(queueUrl, region, endpoint))
        .build();
  }

  private SqsClient client(String queueUrl, @Nullable String region, @Nullable String endpoint) {
    URI queue = url("queue-url", queueUrl);
    if (region == null
        && endpoint == null
        && applicationClients.apply(SqsClient.class) instanceof SqsClient theirs) {
      return theirs;
    }
    SqsClientBuilder builder = SqsClient.builder().region(region(region, queue));
    if (endpoint != null) {
      builder.endpointOverride(url("endpoint", endpoint));
    } else if (!AWS_HOST.matcher(queue.getHost()).matches()) {
      // The SDK ignores the queue's host, and would take an emulator's queue to AWS.
      builder.endpointOverride(queue.resolve("/"));
    }
    SqsClient client = builder.build();
    ownClients.add(client);
    return client;
  }

  /** Never the SDK's own search, which may call the network while settings are only checked. */
  private static Region region(@Nullable String given, URI queue) {
    return Optional.ofNullable(given)
        .or(() -> regionIn(queue.getHost()))
        .or(
            () ->
                Optional.ofNullable(System.getProperty("aws.region", System.getenv("AWS_REGION"))))
        .map(Region::of)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the queue's URL names no region; set region or AWS_REGION"));
  }

  private static Optional<String> regionIn(String host) {
    Matcher region = REGION_IN_HOST.matcher(host);
    return region.find() ? Optional.of(region.group(1)) : Optional.empty();
  }

  private static URI url(String key, String text) {
    URI url = text.matches("https?://\\S+") ? URI.create(text) : null;
    if (url == null || url.getHost() == null) {
      throw new IllegalArgumentException(key + " must be an http:// or https:// URL with a host");
    }
    return url;
  }

  void close() {
    ownClients.forEach(SqsClient::close);
    ownClients.clear();
  }
}
