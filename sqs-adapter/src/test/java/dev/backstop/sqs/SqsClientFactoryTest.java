package dev.backstop.sqs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.sqs.UnconnectedHttpClient.Answer;
import dev.backstop.sqs.spi.SqsClientFactory;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Where the SDK would send a call. Nothing is sent. */
class SqsClientFactoryTest {
  private static final String PATH = "/123456789012/payments";

  @AfterEach
  void clearSwitches() {
    System.clearProperty("aws.useFipsEndpoint");
    System.clearProperty("aws.useDualstackEndpoint");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          https://sqs.eu-west-1.amazonaws.com,      ,          , https://sqs.eu-west-1.amazonaws.com,      eu-west-1
          https://sqs.us-east-2.amazonaws.com,      Fips,      , https://sqs-fips.us-east-2.amazonaws.com, us-east-2
          https://sqs.us-east-2.amazonaws.com,      Dualstack, , https://sqs.us-east-2.api.aws,            us-east-2
          https://sqs-fips.us-east-2.amazonaws.com, ,          , https://sqs-fips.us-east-2.amazonaws.com, us-east-2
          https://sqs-fips.us-east-2.amazonaws.com, Fips,      , https://sqs-fips.us-east-2.amazonaws.com, us-east-2
          https://sqs.us-east-2.api.aws,            ,          , https://sqs.us-east-2.api.aws,            us-east-2
          https://sqs.us-east-2.api.aws,            Fips,      , https://sqs-fips.us-east-2.api.aws,       us-east-2
          https://eu-west-1.queue.amazonaws.com,    ,          , https://sqs.eu-west-1.amazonaws.com,      eu-west-1
          https://queue.amazonaws.com,              ,          , https://sqs.us-east-1.amazonaws.com,      us-east-1
          https://sqs.cn-north-1.amazonaws.com.cn,  ,          , https://sqs.cn-north-1.amazonaws.com.cn,  cn-north-1
          https://SQS.EU-WEST-1.amazonaws.com,      ,          , https://sqs.eu-west-1.amazonaws.com,      eu-west-1
          https://vpce-ab-12.sqs.eu-west-1.vpce.amazonaws.com, Dualstack, , https://vpce-ab-12.sqs.eu-west-1.vpce.amazonaws.com, eu-west-1
          https://sqs.eu-west-1.amazonaws.com,      Fips, http://127.0.0.1:1, http://127.0.0.1:1,          eu-west-1
          http://127.0.0.1:1,                       Fips,      , http://127.0.0.1:1,                       ap-south-1
          """)
  void callsGoWhereTheUrlAndTheSdksSwitchesSay(
      String host, String sdkSwitch, String endpoint, String called, String signedFor) {
    if (sdkSwitch != null) {
      System.setProperty("aws.use" + sdkSwitch + "Endpoint", "true");
    }
    SqsClientFactory factory = new SqsClientFactory(Map.of("AWS_REGION", "ap-south-1"), "");
    UnconnectedHttpClient http = new UnconnectedHttpClient(Answer.OK);
    try (SqsClient client = http.under(factory.builder(host + PATH, null, endpoint))) {
      SqsDestination.builder().client(client).queueUrl(host + PATH).build().open().close();
    }

    SdkHttpRequest request = http.requests.get(0);
    assertThat(request.protocol() + "://" + request.getUri().getAuthority()).isEqualTo(called);
    assertThat(request.firstMatchingHeader("Authorization").orElseThrow())
        .contains("/" + signedFor + "/sqs/");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          arn:aws:sqs:eu-west-1:1:q               |           |     | --queue-url must be a URL
          http://a b/1/q                          |           |     | --queue-url must be a URL
          http://127.0.0.1:1/0/q                  | eu-west-1 | sqs | --endpoint must be a URL
          http://127.0.0.1:1/0/q                  |           |     | set --region or AWS_REGION
          https://sqs.eu-west-1.amazonaws.com/1/q | us-east-1 |     | --region is us-east-1, but
          """)
  void refusesWhatCannotReachTheQueue(String url, String region, String endpoint, String remedy) {
    SqsClientFactory factory = new SqsClientFactory(Map.of("AWS_REGION", ""), "--");
    assertThatThrownBy(() -> factory.builder(url, region, endpoint))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(remedy);
  }
}
