package dev.backstop.internal.policy;

import static dev.backstop.FailureKind.TRANSIENT;
import static dev.backstop.FailureKind.UNDECODABLE;
import static dev.backstop.FailureKind.UNEXPECTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.backstop.FailureKind;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import feign.Feign;
import feign.Param;
import feign.RequestLine;
import feign.Retryer;
import io.confluent.kafka.schemaregistry.client.rest.exceptions.RestClientException;
import io.grpc.Status;
import jakarta.persistence.LockTimeoutException;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PessimisticLockException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.DisconnectException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SerializationException;
import org.hibernate.StaleObjectStateException;
import org.hibernate.dialect.lock.OptimisticEntityLockException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import retrofit2.HttpException;
import retrofit2.Retrofit;
import retrofit2.http.GET;
import retrofit2.http.Path;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.http.SdkHttpResponse;

/** The exceptions of libraries that core does not depend on, as those libraries throw them. */
class LibraryFailuresTest {
  private static final int HANG_UP = 0;
  private static final JdkClientHttpRequestFactory NO_RETRIES = new JdkClientHttpRequestFactory();
  private static HttpServer server;
  private static String url;

  private final Classifier classifier = new Classifier(List.of());

  interface FeignApi {
    @RequestLine("GET /{status}")
    String get(@Param("status") int status);
  }

  interface RetrofitApi {
    @GET("/{status}")
    retrofit2.Call<Void> get(@Path("status") int status);
  }

  enum Client {
    REST_CLIENT,
    REST_TEMPLATE,
    WEB_CLIENT,
    FEIGN,
    RETROFIT,
    APACHE,
    JAX_RS,
    AWS;

    Throwable failure(int status) {
      return catchThrowable(() -> call(status, url + "/" + status));
    }

    @SuppressWarnings("removal") // applications still use RestTemplate
    private Object call(int status, String uri) throws IOException {
      return switch (this) {
        case REST_CLIENT ->
            RestClient.builder()
                .requestFactory(NO_RETRIES)
                .build()
                .get()
                .uri(uri)
                .retrieve()
                .body(String.class);
        case REST_TEMPLATE ->
            new org.springframework.web.client.RestTemplate(NO_RETRIES)
                .getForObject(uri, String.class);
        case WEB_CLIENT -> WebClient.create().get().uri(uri).retrieve().toBodilessEntity().block();
        case FEIGN ->
            Feign.builder().retryer(Retryer.NEVER_RETRY).target(FeignApi.class, url).get(status);
        case RETROFIT ->
            throw new HttpException(
                new Retrofit.Builder()
                    .baseUrl(url)
                    .client(new OkHttpClient.Builder().retryOnConnectionFailure(false).build())
                    .build()
                    .create(RetrofitApi.class)
                    .get(status)
                    .execute());
        case APACHE -> {
          try (var http = HttpClients.custom().disableAutomaticRetries().build()) {
            yield http.execute(new HttpGet(uri), new BasicHttpClientResponseHandler());
          }
        }
        case JAX_RS ->
            throw new WebApplicationException(
                Response.status(status).header("Retry-After", "7").build());
        case AWS -> throw aws(status, "Failure");
      };
    }
  }

  @BeforeAll
  static void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", LibraryFailuresTest::answer);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterAll
  static void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @EnumSource
  void aBusyOrFailingServerIsTransientAndABadRequestIsNot(Client client) {
    for (int status : List.of(408, 429, 500, 503, 599)) {
      assertThat(classifier.kindOf(new IllegalStateException(client.failure(status))))
          .as("HTTP %d", status)
          .isEqualTo(TRANSIENT);
    }
    for (int status : List.of(400, 404)) {
      assertThat(classifier.kindOf(client.failure(status))).isEqualTo(UNEXPECTED);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "APACHE") // its exception has no headers
  void retryAfterIsRead(Client client) {
    assertThat(Classifier.retryAfter(client.failure(429)).orElseThrow())
        .isBetween(Duration.ofSeconds(1), Duration.ofSeconds(7));
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"JAX_RS", "AWS"})
  void aServerThatHangsUpIsTransient(Client client) {
    assertThat(classifier.kindOf(client.failure(HANG_UP))).isEqualTo(TRANSIENT);
  }

  @Test
  void aServerThatHangsUpOnTheJdksClientIsTransient() {
    HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/" + HANG_UP)).build();

    assertThat(
            classifier.kindOf(
                catchThrowable(
                    () -> HttpClient.newHttpClient().send(request, BodyHandlers.discarding()))))
        .isEqualTo(TRANSIENT);
  }

  static Stream<Throwable> passingFailures() {
    return Stream.of(
        new OptimisticLockingFailureException("stale"),
        new CannotAcquireLockException("locked"),
        new RecoverableDataAccessException("lost"),
        new OptimisticLockException(),
        new PessimisticLockException(),
        new LockTimeoutException(),
        new StaleObjectStateException("Account", 7),
        new OptimisticEntityLockException("account", "stale"),
        aws(400, "ThrottlingException"),
        ApiCallTimeoutException.create(100),
        Status.UNAVAILABLE.asRuntimeException(),
        Status.DEADLINE_EXCEEDED.asException(),
        Status.RESOURCE_EXHAUSTED.asRuntimeException(),
        Status.ABORTED.asRuntimeException());
  }

  @ParameterizedTest
  @MethodSource("passingFailures")
  void lockFailuresAndThrottlingAreTransient(Throwable failure) {
    assertThat(classifier.kindOf(failure)).isEqualTo(TRANSIENT);
  }

  @Test
  void whatWillNotPassByItselfIsNotTransient() {
    assertThat(classifier.kindOf(new EmptyResultDataAccessException(1))).isEqualTo(UNEXPECTED);
    assertThat(classifier.kindOf(Status.INVALID_ARGUMENT.asException())).isEqualTo(UNEXPECTED);
    assertThat(classifier.kindOf(new PermanentException("no", Client.FEIGN.failure(503))))
        .isEqualTo(FailureKind.PERMANENT);
  }

  static Stream<Throwable> registryOutages() {
    return Stream.of(
        new SerializationException("no schema", new ConnectException()),
        new SerializationException("no schema", new RestClientException(503)),
        new SerializationException("no schema", new RestClientException(429)),
        new AuthenticationException("no schema", new RestClientException(401)),
        new InvalidConfigurationException("Unauthorized; error code: 401"),
        new DisconnectException("no schema"));
  }

  @ParameterizedTest
  @MethodSource("registryOutages")
  void aRegistryThatIsAwayIsAnOutageUnlessARuleSaysOtherwise(Throwable failure) {
    Classifier ruled = new Classifier(List.of(link -> Optional.of(UNEXPECTED)));

    assertThat(classifier.kindOfDecoding(failure)).isEqualTo(TRANSIENT);
    assertThat(classifier.isOutageOfDecoder(failure)).isTrue();
    assertThat(ruled.kindOfDecoding(failure)).isEqualTo(UNDECODABLE);
    assertThat(ruled.isOutageOfDecoder(failure)).isFalse();
  }

  @Test
  void aBadRecordOrASlowDecoderIsNoOutage() {
    for (Throwable failure :
        List.of(
            new SerializationException("Unknown magic byte!"),
            new SerializationException("no schema", new RestClientException(404)),
            new SerializationException("cut short", new EOFException()))) {
      assertThat(classifier.kindOfDecoding(failure)).isEqualTo(UNDECODABLE);
      assertThat(classifier.isOutageOfDecoder(failure)).isFalse();
    }
    assertThat(classifier.isOutageOfDecoder(new TimeoutException())).isFalse();
    assertThat(classifier.isOutageOfDecoder(new TransientException("later"))).isFalse();
  }

  private static AwsServiceException aws(int status, String code) {
    SdkHttpResponse response =
        SdkHttpResponse.builder().statusCode(status).putHeader("Retry-After", "7").build();
    return AwsServiceException.builder()
        .statusCode(status)
        .awsErrorDetails(
            AwsErrorDetails.builder().errorCode(code).sdkHttpResponse(response).build())
        .build();
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      int status = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
      if (status != HANG_UP) {
        if (status == 429) {
          exchange.getResponseHeaders().add("Retry-After", "7");
        }
        exchange.sendResponseHeaders(status, -1);
      }
    }
  }
}
