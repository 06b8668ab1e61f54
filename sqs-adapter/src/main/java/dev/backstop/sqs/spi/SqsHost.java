package dev.backstop.sqs.spi;

import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * What the host in a queue's URL says about where the queue is.
 *
 * @param name in lower case
 */
public record SqsHost(String name) {
  private static final String REGION = "[a-z]{2,4}(?:-[a-z]+)+-\\d+";
  private static final String AWS_DOMAIN = "amazonaws\\.(?:com|com\\.cn|eu)";
  private static final String OLDEST_HOST = "queue.amazonaws.com";
  private static final Pattern REGION_LABEL = Pattern.compile("(?<=^|\\.)" + REGION + "(?=\\.)");
  private static final Pattern AWS = Pattern.compile(".*\\.(?:" + AWS_DOMAIN + "|api\\.aws)");
  private static final Pattern DUAL_STACK = Pattern.compile("sqs\\." + REGION + "\\.api\\.aws");
  private static final Pattern REGIONAL =
      Pattern.compile("(?:sqs\\.%s|(?:%<s\\.)?queue)\\.%s".formatted(REGION, AWS_DOMAIN));

  /** The host of any URL. One that has none gives a host that says nothing. */
  public static SqsHost of(URI url) {
    return new SqsHost(url.getHost() == null ? "" : url.getHost().toLowerCase(Locale.ROOT));
  }

  /** The region that it names. A VPC endpoint's id comes first and may look like one. */
  public Optional<String> region() {
    return name.equals(OLDEST_HOST)
        ? Optional.of("us-east-1")
        : REGION_LABEL
            .matcher(name)
            .results()
            .map(label -> label.group())
            .reduce((a, last) -> last);
  }

  /**
   * Whether this is AWS's host in another region than the given one. The SDK sends each call to its
   * client's region, whatever the queue's URL says, so it could reach another queue of that name.
   */
  public boolean isOutside(String region) {
    // The SDK also takes names such as fips-us-east-1.
    String plain = region.replaceAll("^fips-|-fips$", "");
    return isAws() && region().filter(own -> !own.equals(plain)).isPresent();
  }

  /** The client's region, if it calls AWS there and this host is outside it. Makes no call. */
  public Optional<String> wrongRegionOf(SqsClient client) {
    try {
      return Optional.ofNullable(client.serviceClientConfiguration())
          .filter(own -> own.endpointOverride().map(url -> of(url).isAws()).orElse(true))
          .map(own -> own.region())
          .map(region -> region.id())
          .filter(this::isOutside);
    } catch (UnsupportedOperationException wrapperThatDoesNotTell) {
      return Optional.empty();
    }
  }

  /** Whether it only names a region, unlike the host of a VPC or FIPS endpoint or an emulator. */
  boolean isRegional() {
    return REGIONAL.matcher(name).matches();
  }

  /** Whether it is a region's endpoint for both IPv4 and IPv6. */
  boolean isDualStack() {
    return DUAL_STACK.matcher(name).matches();
  }

  private boolean isAws() {
    return AWS.matcher(name).matches();
  }
}
