package dev.backstop.it.effects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Dependency;
import dev.backstop.HttpStatus;
import dev.backstop.it.support.Broker;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G9: a failure of the client's second request says nothing about the first, which charged. */
class RedirectTest extends EffectsFixture {
  private static final HttpClient FOLLOWING =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NORMAL)
          .build();

  @BeforeEach
  void chargeAndRedirectToAPortThatRefuses() throws IOException {
    use(Broker.SQS_STANDARD);
    Socket notListening = rig.closing(new Socket());
    notListening.bind(new InetSocketAddress("127.0.0.1", 0));
    endpoint.behaviour = body -> body.equals("charge") ? 303 : 404;
    endpoint.location = "http://127.0.0.1:" + notListening.getLocalPort();
  }

  @Test
  void aDependencyMaySayThatNoFailureProvesAnything() {
    assertChargedOnce(psp().notPerformedOnlyWhen(failure -> false), key -> postFollowing());
  }

  @Test
  void aRejectionAfterARedirectIsInDoubt() {
    endpoint.location = "/receipt";

    assertChargedOnce(psp().notPerformedWhen(HttpStatus::isRejection), key -> postFollowing());
  }

  @Test
  void aFailureToConnectThatShowsARedirectIsInDoubt() {
    assertChargedOnce(
        psp(),
        key -> {
          HttpURLConnection connection = (HttpURLConnection) endpoint.uri.toURL().openConnection();
          connection.setDoOutput(true);
          connection.getOutputStream().write("charge".getBytes(UTF_8));
          connection.getInputStream().close();
        });
  }

  @Test
  void aFailureToConnectThatShowsAnEarlierTryIsInDoubt() {
    endpoint.behaviour = body -> Endpoint.HANG_UP;

    assertChargedOnce(
        psp(),
        key -> {
          try {
            endpoint.post("charge", key);
          } catch (IOException firstTry) {
            IOException secondTry = new ConnectException();
            secondTry.addSuppressed(firstTry); // as OkHttp reports its own retries
            throw secondTry;
          }
        });
  }

  private void postFollowing() throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(endpoint.uri)
            .POST(HttpRequest.BodyPublishers.ofString("charge"))
            .build();
    HttpStatus.check(FOLLOWING.send(request, HttpResponse.BodyHandlers.discarding()));
  }

  private void assertChargedOnce(Dependency.Builder settings, Dependency.Action<Exception> charge) {
    Dependency psp = settings.build();
    rig.start((message, ctx) -> ctx.runAtMostOnce(psp, "charge", charge));

    rig.send("a-1");

    awaitDead("a-1 in-doubt unsafe");
    assertThat(endpoint.bodies()).containsOnlyOnce("charge");
  }
}
