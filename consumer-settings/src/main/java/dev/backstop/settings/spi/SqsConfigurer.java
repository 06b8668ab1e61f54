package dev.backstop.settings.spi;

import dev.backstop.Decoder;
import dev.backstop.spi.Destination;
import dev.backstop.spi.SettingValues;
import dev.backstop.spi.Source;
import dev.backstop.sqs.SnsDecoder;
import dev.backstop.sqs.SqsDestination;
import dev.backstop.sqs.SqsSource;
import dev.backstop.sqs.spi.SqsClientFactory;
import dev.backstop.sqs.spi.SqsHost;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.CredentialUtils;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;
import software.amazon.awssdk.utils.CompletableFutureUtils;

/** The only class that touches the SQS adapter, so that the rest loads without it. */
final class SqsConfigurer {
  private final SqsClientFactory factory = new SqsClientFactory(System.getenv(), "");
  private final Function<Class<?>, @Nullable Object> applicationClients;
  private final List<SqsClient> ownClients = new ArrayList<>();

  SqsConfigurer(Function<Class<?>, @Nullable Object> applicationClients) {
    this.applicationClients = applicationClients;
  }

  static <T> Decoder<T> unwrapSns(Decoder<T> decoder) {
    return SnsDecoder.unwrap(decoder);
  }

  Source source(SettingValues sqs, RefusedSettings refused) {
    SqsSource.Builder source = SqsSource.builder();
    refused.apply(sqs, SqsSection.VISIBILITY_TIMEOUT, source::visibilityTimeout);
    refused.apply(sqs, SqsSection.WAIT_TIME, source::waitTime);
    refused.apply(sqs, SqsSection.START_TIMEOUT, source::startTimeout);
    String queueUrl = sqs.given(SqsSection.QUEUE_URL);
    if (queueUrl == null) {
      throw new IllegalArgumentException("queue-url is required");
    }
    return source
        .queueUrl(queueUrl)
        .client(client(queueUrl, sqs.given(SqsSection.REGION), sqs.given(SqsSection.ENDPOINT)))
        .build();
  }

  /** {@code source} is empty where the consumer reads from Kafka. */
  Destination destination(SettingValues to, SettingValues source) {
    SqsDestination.Builder destination =
        SqsDestination.builder()
            .queueUrl(to.get(DestinationSection.QUEUE_URL))
            .client(destinationClient(to, source));
    Optional.ofNullable(to.given(DestinationSection.NAME)).ifPresent(destination::name);
    Optional.ofNullable(to.given(DestinationSection.START_TIMEOUT))
        .or(() -> Optional.ofNullable(source.given(SqsSection.START_TIMEOUT)))
        .ifPresent(destination::startTimeout);
    return destination.build();
  }

  /** A queue on the source's host is reached in the same way. Any other goes by its own URL. */
  SqsClient destinationClient(SettingValues to, SettingValues source) {
    String queueUrl = to.get(DestinationSection.QUEUE_URL);
    URI queue = factory.url("queue-url", queueUrl);
    String sourceUrl = source.given(SqsSection.QUEUE_URL);
    boolean sameHost = sourceUrl != null && sourceUrl.startsWith(queue.resolve("/").toString());
    String region = to.given(DestinationSection.REGION);
    if (region == null && (sameHost || SqsHost.of(queue).region().isEmpty())) {
      region = source.given(SqsSection.REGION);
    }
    return client(queueUrl, region, sameHost ? source.given(SqsSection.ENDPOINT) : null);
  }

  private SqsClient client(String queueUrl, @Nullable String region, @Nullable String endpoint) {
    SqsHost host = SqsHost.of(factory.url("queue-url", queueUrl));
    if (region == null
        && endpoint == null
        && applicationClients.apply(SqsClient.class) instanceof SqsClient theirs) {
      return host.wrongRegionOf(theirs).isEmpty()
          ? theirs
          : own(factory.builder(queueUrl, null, null).credentialsProvider(credentialsOf(theirs)));
    }
    return own(factory.builder(queueUrl, region, endpoint));
  }

  /** Wrapped, because a client closes the provider that it is given. */
  private static AwsCredentialsProvider credentialsOf(SqsClient client) {
    var provider = client.serviceClientConfiguration().credentialsProvider();
    return () ->
        CredentialUtils.toCredentials(
            CompletableFutureUtils.joinLikeSync(provider.resolveIdentity()));
  }

  private SqsClient own(SqsClientBuilder builder) {
    SqsClient client = builder.build();
    ownClients.add(client);
    return client;
  }

  void close() {
    ownClients.forEach(SqsClient::close);
    ownClients.clear();
  }
}
