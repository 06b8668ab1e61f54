package dev.backstop.internal.policy;

import static dev.backstop.internal.policy.RetryAfter.HEADER;
import static java.util.Map.entry;

import java.lang.reflect.Modifier;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a server's answer in the exceptions of HTTP, gRPC and schema registry clients. */
final class ClientExceptions {
  private static final int UNAVAILABLE = 503;
  // Confluent's older deserializers drop the cause, and keep only its message.
  private static final Pattern CONFLUENT_CODE = Pattern.compile("; error code: (4\\d\\d)$");
  // The HTTP statuses that mean the same. ABORTED is a conflict that a retry resolves.
  private static final Map<String, Integer> GRPC_CODES =
      Map.of(
          "UNAUTHENTICATED", 401,
          "PERMISSION_DENIED", 403,
          "RESOURCE_EXHAUSTED", 429,
          "INTERNAL", 500,
          "UNKNOWN", 500,
          "ABORTED", 503,
          "UNAVAILABLE", 503,
          "DEADLINE_EXCEEDED", 504);

  /** How to read one type of exception. */
  private record Reader(
      Function<ForeignValue, Optional<Integer>> status,
      Function<ForeignValue, Optional<Duration>> retryAfter) {
    Reader(Function<ForeignValue, Optional<Integer>> status) {
      this(status, failure -> Optional.empty());
    }
  }

  private static final Reader JAX_RS =
      new Reader(
          e -> number(e.call("getResponse").call("getStatus")),
          e -> delay(e.call("getResponse").call("getHeaderString", HEADER)));
  private static final Reader STATUS_CODE = new Reader(e -> number(e.call("getStatusCode")));
  private static final Reader GRPC =
      new Reader(
          e ->
              e.call("getStatus")
                  .call("getCode")
                  .call("name")
                  .as(String.class)
                  .map(GRPC_CODES::get));

  private static final Map<String, Reader> READERS =
      Map.ofEntries(
          entry(
              "org.springframework.web.client.RestClientResponseException",
              spring("getResponseHeaders")),
          entry(
              "org.springframework.web.reactive.function.client.WebClientResponseException",
              spring("getHeaders")),
          entry(
              "feign.FeignException",
              new Reader(e -> number(e.call("status")), ClientExceptions::feignRetryAfter)),
          entry("jakarta.ws.rs.WebApplicationException", JAX_RS),
          entry("javax.ws.rs.WebApplicationException", JAX_RS),
          entry(
              "retrofit2.HttpException",
              new Reader(
                  e -> number(e.call("code")),
                  e -> delay(e.call("response").call("headers").call("get", HEADER)))),
          entry("org.apache.hc.client5.http.HttpResponseException", STATUS_CODE),
          entry("org.apache.http.client.HttpResponseException", STATUS_CODE),
          entry("com.google.api.client.http.HttpResponseException", STATUS_CODE),
          entry("com.amazonaws.AmazonServiceException", STATUS_CODE),
          entry(
              "software.amazon.awssdk.awscore.exception.AwsServiceException",
              new Reader(
                  ClientExceptions::awsStatus,
                  e ->
                      delay(
                          e.call("awsErrorDetails")
                              .call("sdkHttpResponse")
                              .call("firstMatchingHeader", HEADER)))),
          entry("io.grpc.StatusException", GRPC),
          entry("io.grpc.StatusRuntimeException", GRPC),
          entry(
              "io.confluent.kafka.schemaregistry.client.rest.exceptions.RestClientException",
              new Reader(e -> number(e.call("getStatus")))),
          entry(
              "org.apache.kafka.common.errors.InvalidConfigurationException",
              new Reader(ClientExceptions::confluentStatus)),
          entry(
              "io.apicurio.registry.rest.client.exception.RestClientException",
              new Reader(ClientExceptions::apicurioStatus)),
          entry(
              "io.apicurio.registry.rest.client.exception.RateLimitedClientException", always(429)),
          entry("io.apicurio.rest.client.auth.exception.AuthException", always(401)),
          entry("io.apicurio.rest.client.auth.exception.NotAuthorizedException", always(401)),
          entry("io.apicurio.rest.client.auth.exception.ForbiddenException", always(403)));

  private ClientExceptions() {}

  /** The HTTP status that this one exception reports, or that stands for what it reports. */
  static Optional<Integer> status(Throwable link) {
    return link instanceof HttpAnswer answer
        ? Optional.of(answer.status())
        : read(link, Reader::status);
  }

  /** The delay that the server asked for, if this one exception has it. */
  static Optional<Duration> retryAfter(Throwable link) {
    return read(link, Reader::retryAfter);
  }

  private static <T> Optional<T> read(
      Throwable link, Function<Reader, Function<ForeignValue, Optional<T>>> part) {
    for (Class<?> type : ForeignValue.typesOf(link).toList()) {
      Reader reader = READERS.get(type.getName());
      if (reader != null) {
        Class<?> visible =
            Modifier.isPublic(link.getClass().getModifiers()) ? link.getClass() : type;
        return part.apply(reader).apply(new ForeignValue(visible, link));
      }
    }
    return Optional.empty();
  }

  private static Reader spring(String headers) {
    return new Reader(
        e -> number(e.call("getStatusCode").call("value")),
        e -> delay(e.call(headers).call("getFirst", HEADER)));
  }

  private static Reader always(int status) {
    return new Reader(failure -> Optional.of(status));
  }

  /** Feign turns the header into a time, in milliseconds, when it wants to retry by itself. */
  private static Optional<Duration> feignRetryAfter(ForeignValue failure) {
    return failure
        .call("retryAfter")
        .as(Long.class)
        .map(Instant::ofEpochMilli)
        .flatMap(RetryAfter::until);
  }

  /** AWS reports much of its throttling as 400. */
  private static Optional<Integer> awsStatus(ForeignValue failure) {
    return failure.call("isThrottlingException").as(Boolean.class).orElse(false)
        ? Optional.of(429)
        : number(failure.call("statusCode"));
  }

  private static Optional<Integer> confluentStatus(ForeignValue failure) {
    return failure
        .call("getMessage")
        .as(String.class)
        .map(CONFLUENT_CODE::matcher)
        .filter(Matcher::find)
        .map(code -> Integer.valueOf(code.group(1)));
  }

  /**
   * Apicurio's client keeps no cause. Each error that the registry itself sends has a code, so one
   * without comes from the network or from a gateway. Its subclasses are named by the registry.
   */
  private static Optional<Integer> apicurioStatus(ForeignValue failure) {
    boolean named = !failure.type().getSimpleName().equals("RestClientException");
    return number(failure.call("getError").call("getErrorCode"))
        .or(() -> named ? Optional.empty() : Optional.of(UNAVAILABLE));
  }

  /** Clients use 0 or -1 where there was no answer. */
  private static Optional<Integer> number(ForeignValue status) {
    return status.as(Integer.class).filter(number -> number > 0);
  }

  private static Optional<Duration> delay(ForeignValue header) {
    return header.as(String.class).flatMap(RetryAfter::parse);
  }
}
