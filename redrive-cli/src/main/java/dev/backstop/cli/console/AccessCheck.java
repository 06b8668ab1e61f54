package dev.backstop.cli.console;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Stands before every route, and lets through only the requests that have a right to it. */
final class AccessCheck {
  private static final String SESSION = Session.class.getName();
  private static final int MAX_SESSIONS = 1000;
  private static final Pattern PORT = Pattern.compile(":\\d*$");
  // A page from elsewhere can point a DNS name at this machine, but not one of these.
  private static final Pattern FIXED_HOST =
      Pattern.compile("localhost|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");
  private static final Pattern OWN_PAGE = Pattern.compile("/[a-z?][!-~]*");

  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self' "
              + SignInStyle.policySource()
              + "; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  private final ConsoleSettings settings;
  private final PageRenderer pages;
  private final Map<String, Session> sessions = new LinkedHashMap<>(16, 0.75f, true);

  AccessCheck(ConsoleSettings settings, PageRenderer pages) {
    this.settings = settings;
    this.pages = pages;
  }

  /** The session of a request that was let through with one. */
  static @Nullable Session sessionOf(Context request) {
    return request.attribute(SESSION);
  }

  static String hostName(String authority) {
    return PORT.matcher(authority).replaceFirst("").toLowerCase(Locale.ROOT);
  }

  void check(Context request) {
    HEADERS.forEach(request::header);
    if (isScrape(request)) {
      return;
    }
    if (!isAddressedToUs(request)) {
      request
          .skipRemainingHandlers()
          .status(HttpStatus.FORBIDDEN)
          .result(
              "This console does not answer to that host name. Start it with --allow-host NAME.\n");
      return;
    }
    String token = offeredToken(request);
    Session session = find(request.cookie(cookieName(request)));
    if (Tokens.matches(token, settings.token())) {
      signIn(request, session);
    } else if (session == null || token != null) {
      request
          .skipRemainingHandlers()
          .status(HttpStatus.UNAUTHORIZED)
          .header("WWW-Authenticate", "Bearer");
      pages.signIn(request, token != null, pageAskedFor(request));
    } else {
      request.attribute(SESSION, session);
      if (!isRead(request)) {
        checkChange(request, session);
      }
    }
  }

  private boolean isScrape(Context request) {
    return isRead(request)
        && request.path().equals("/metrics")
        && Tokens.matches(request.header("Authorization"), "Bearer " + settings.token());
  }

  private boolean isAddressedToUs(Context request) {
    String host = hostName(Objects.requireNonNullElse(request.header("Host"), ""));
    return FIXED_HOST.matcher(host).matches() || settings.hosts().contains(host);
  }

  /** The token in the printed link, or from the sign-in form. */
  private static @Nullable String offeredToken(Context request) {
    if (!request.path().equals("/")) {
      return null;
    }
    return isRead(request) ? request.queryParam("token") : field(request, "token");
  }

  private void signIn(Context request, @Nullable Session existing) {
    if (existing == null) {
      // Lax, so that a link in an alert opens its page. No GET changes anything.
      request.header(
          "Set-Cookie",
          "%s=%s; Path=/; HttpOnly; SameSite=Lax%s"
              .formatted(
                  cookieName(request),
                  open(),
                  "https".equals(request.header("X-Forwarded-Proto")) ? "; Secure" : ""));
    }
    request.skipRemainingHandlers().redirect(pageAskedFor(request), HttpStatus.SEE_OTHER);
  }

  /** Where to go after signing in: always a page of this console, and never with the token. */
  private static String pageAskedFor(Context request) {
    String query = request.queryString();
    String page =
        !isRead(request)
            ? field(request, "next")
            : request.queryParam("token") != null
                ? null
                : request.path() + (query == null ? "" : "?" + query);
    return page != null && OWN_PAGE.matcher(page).matches() ? page : "/";
  }

  private void checkChange(Context request, Session session) {
    if (settings.readOnly()) {
      throw new ErrorPageException(
          HttpStatus.FORBIDDEN,
          "This console is read-only",
          "Nothing was changed. To make changes, start a console without --read-only.");
    }
    if (isFromElsewhere(request) || !Tokens.matches(field(request, "csrf"), session.csrf())) {
      throw new ErrorPageException(
          HttpStatus.FORBIDDEN,
          "That form is not from this session",
          "Nothing was changed. Go back, reload the page and send it again.");
    }
  }

  private static boolean isFromElsewhere(Context request) {
    String site = request.header("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin");
    }
    String origin = request.header("Origin");
    return origin != null && !origin.endsWith("://" + request.header("Host"));
  }

  /** Reads no multipart body, which Jetty would spool to disk. */
  private static @Nullable String field(Context request, String name) {
    return request.isFormUrlencoded() ? request.formParam(name) : null;
  }

  private static boolean isRead(Context request) {
    return request.method().equals(HandlerType.GET) || request.method().equals(HandlerType.HEAD);
  }

  /** Cookies ignore ports, so two consoles on one machine would overwrite each other's. */
  private static String cookieName(Context request) {
    return "backstop-" + request.req().getLocalPort();
  }

  private synchronized String open() {
    if (sessions.size() >= MAX_SESSIONS) {
      sessions.remove(sessions.keySet().iterator().next());
    }
    String id = Tokens.random();
    // Whoever holds a configured token need not be who started the console.
    sessions.put(id, new Session(settings.tokenConfigured() ? "" : settings.operator()));
    return id;
  }

  private synchronized @Nullable Session find(@Nullable String id) {
    Session session = sessions.get(id);
    return session == null || session.expired() ? null : session;
  }
}
