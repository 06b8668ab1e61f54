package dev.backstop.cli;

import dev.backstop.triage.TriageException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Makes the client for an import. Credentials come from the AWS SDK's usual places. */
final class SqsClients {
  private static final Pattern REGION_IN_HOST =
      Pattern.compile("(?:^|\\.)([a-z]{2,4}(?:-[a-z]+)+-\\d+)\\.");

  private SqsClients() {}

  static SqsClient forQueue(
      String queueUrl,
      @Nullable String endpoint,
      @Nullable String region,
      ProcessEnvironment host) {
    URI queue = url("--queue-url", queueUrl);
    Matcher inHost = REGION_IN_HOST.matcher(queue.getHost());
    String chosen =
        Optional.ofNullable(region)
            .filter(name -> !name.isBlank())
            .or(() -> inHost.find() ? Optional.of(inHost.group(1)) : Optional.empty())
            .or(() -> host.variable("AWS_REGION"))
            .orElseThrow(
                () -> CommandErrors.invalid("The queue's URL names no region. Add --region NAME."));
    return SqsClient.builder()
        .endpointOverride(endpoint != null ? url("--endpoint", endpoint) : queue.resolve("/"))
        .region(Region.of(chosen))
        .build();
  }

  private static URI url(String option, String text) {
    try {
      URI url = new URI(text);
      if (url.getHost() != null
          && ("https".equals(url.getScheme()) || "http".equals(url.getScheme()))) {
        return url;
      }
    } catch (URISyntaxException e) {
      throw notAUrl(option);
    }
    throw notAUrl(option);
  }

  private static TriageException notAUrl(String option) {
    return CommandErrors.invalid(
        option + " must be a URL that starts with https:// or http://, not a name or an ARN.");
  }
}
