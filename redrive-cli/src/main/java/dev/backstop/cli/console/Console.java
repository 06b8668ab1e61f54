package dev.backstop.cli.console;

import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running web server. */
public final class Console implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Console.class);

  /** A proxy's cookies and a person's groups often pass Jetty's 8 KiB. */
  private static final int MAX_HEADER_BYTES = 64 << 10;

  private final ConsoleSettings settings;
  private final Triage triage;
  private final PageRenderer pages;
  private final CountCache counts;
  private final Javalin server;
  private List<String> routes = List.of();

  private Console(Triage triage, ConsoleSettings settings) {
    this.settings = settings;
    this.triage = triage;
    this.pages = new PageRenderer(settings.readOnly(), settings.base());
    this.counts = new CountCache(System::nanoTime);
    this.server = Javalin.create(this::configure);
  }

  /**
   * Starts to listen.
   *
   * @throws TriageException if the address or the port cannot be had
   */
  public static Console start(Triage triage, ConsoleSettings settings) {
    Console console = new Console(triage, settings);
    String address = settings.bind().getHostAddress();
    try {
      console.server.start(address, settings.port());
    } catch (JavalinException e) {
      console.counts.close();
      throw new TriageException(
          TriageException.Problem.REFUSED,
          "cannot listen on port %d of %s; check --bind, or pass another --port (0 picks a free one)"
              .formatted(settings.port(), address),
          e);
    }
    return console;
  }

  /** The port that it listens on. */
  public int port() {
    return server.port();
  }

  /** What to open. A configured token stays out of it, since it would end up in logs. */
  public String link() {
    return settings.address(port())
        + (settings.signIn() instanceof TokenSettings token && !token.configured()
            ? "?token=" + token.secret()
            : "");
  }

  /** Each route that it serves, so that a test can try them all. */
  List<String> routes() {
    return routes;
  }

  @Override
  public void close() {
    server.stop();
    counts.close();
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.jetty.modifyHttpConfiguration(
        http -> {
          http.setRequestHeaderSize(MAX_HEADER_BYTES);
          // A proxy sends many people's requests over one connection, whose cache this is.
          http.setHeaderCacheCaseSensitive(true);
        });
    AccessCheck access = new AccessCheck(settings, pages);
    config.routes.before(access::check);
    GuardedRoutes guarded =
        new GuardedRoutes(config.routes, settings.base(), access, new Searches(triage));
    new Routes(guarded, triage, counts, pages).add();
    routes = guarded.added();
    addErrors(config.routes);
  }

  private void addErrors(RoutesConfig config) {
    config.exception(
        ErrorPageException.class, (refusal, request) -> pages.refuse(request, refusal));
    config.exception(
        TriageException.class,
        (failure, request) -> pages.refuse(request, ErrorPageException.of(failure)));
    config.exception(
        HttpResponseException.class,
        (failure, request) ->
            pages.refuse(
                request,
                failure.getStatus() == HttpStatus.NOT_FOUND.getCode()
                    ? ErrorPageException.noSuchPage()
                    : new ErrorPageException(
                        HttpStatus.forStatus(failure.getStatus()),
                        "That request cannot be used",
                        String.valueOf(failure.getMessage()))));
    config.exception(
        Exception.class,
        (failure, request) -> {
          log.error("The console failed to answer a request", failure);
          pages.refuse(
              request,
              new ErrorPageException(
                  HttpStatus.INTERNAL_SERVER_ERROR,
                  "The console failed",
                  "Its log has the details. The audit trail shows whether a change was made."));
        });
  }
}
