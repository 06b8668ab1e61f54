package dev.backstop.settings.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.SettingValues;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsServiceClientConfiguration;

/** Which client a destination gets. The clients are only looked at, and make no call. */
class DestinationClientsTest {
  private static final String IRELAND = "https://sqs.eu-west-1.amazonaws.com/123456789012/";
  private static final String OHIO = "https://sqs.us-east-2.amazonaws.com/123456789012/";

  private SqsClient applicationClient;
  private final SqsConfigurer sqs = new SqsConfigurer(type -> applicationClient);

  @AfterEach
  void close() {
    sqs.close();
    if (applicationClient != null) {
      applicationClient.close();
    }
  }

  @Test
  void onlyAQueueOnTheSourcesHostTakesItsRegionAndEndpoint() {
    Map<String, Object> source =
        Map.of(
            "queue-url", IRELAND + "in", "region", "eu-west-1", "endpoint", "http://127.0.0.1:1");

    SqsServiceClientConfiguration near = client(IRELAND, source).serviceClientConfiguration();
    SqsServiceClientConfiguration far = client(OHIO, source).serviceClientConfiguration();

    assertThat(near.region()).isEqualTo(Region.EU_WEST_1);
    assertThat(near.endpointOverride()).contains(URI.create("http://127.0.0.1:1"));
    assertThat(far.region()).isEqualTo(Region.US_EAST_2);
    assertThat(far.endpointOverride()).isEmpty();
  }

  @Test
  void anotherPortIsAnotherHost() {
    Map<String, Object> source =
        Map.of(
            "queue-url", "http://127.0.0.1:12/0/in",
            "region", "eu-west-1",
            "endpoint", "http://127.0.0.1:3");

    assertThat(
            client("http://127.0.0.1:1/0/", source).serviceClientConfiguration().endpointOverride())
        .hasValueSatisfying(endpoint -> assertThat(endpoint).hasPort(1));
  }

  @Test
  void theApplicationsClientServesItsOwnRegionAndLendsItsCredentialsToOthers() {
    applicationClient =
        SqsClient.builder()
            .region(Region.EU_WEST_1)
            .defaultsMode(DefaultsMode.LEGACY)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("theirs", "test")))
            .build();

    SqsServiceClientConfiguration far = client(OHIO, Map.of()).serviceClientConfiguration();

    assertThat(client(IRELAND, Map.of())).isSameAs(applicationClient);
    assertThat(far.region()).isEqualTo(Region.US_EAST_2);
    assertThat(far.credentialsProvider().resolveIdentity().join().accessKeyId())
        .isEqualTo("theirs");
  }

  @Test
  void theNameKeyNamesAQueueOrATopic() {
    SettingValues named = SettingValues.NONE.with(DestinationSection.NAME, "receipts-us");
    SettingValues queue = named.with(DestinationSection.QUEUE_URL, OHIO + "receipts");
    SettingValues topic =
        named
            .with(DestinationSection.TOPIC, "receipts")
            .with(DestinationSection.BOOTSTRAP_SERVERS, "127.0.0.1:1");

    assertThat(sqs.destination(queue, SettingValues.NONE).name()).isEqualTo("sqs:receipts-us");
    assertThat(KafkaConfigurer.destination(topic, SettingValues.NONE).name())
        .isEqualTo("kafka:receipts-us");
  }

  private SqsClient client(String account, Map<String, Object> source) {
    return sqs.destinationClient(
        SettingValues.NONE.with(DestinationSection.QUEUE_URL, account + "receipts"),
        SettingValues.of(source));
  }
}
