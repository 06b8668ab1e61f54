package dev.backstop.postgres.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.BackstopException;
import java.net.URLDecoder;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** A database URL, read without ever repeating it: it may hold a password. */
public final class DatabaseUrl {
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:postgresql|postgres|postgresql)://(?:([^:/?@]*)(?::([^/?]*))?@)?([^/?@]*)(?:/([^/?@]*))?(\\?.*)?");
  private static final Pattern HOSTS =
      Pattern.compile("(?:(?:\\[[^\\]]+]|[^:,\\s]+)(?::\\d{1,5})?(?:,|$))*");
  private static final Pattern WITHOUT_HOST = Pattern.compile("jdbc:postgresql:([^/?@]*)(\\?.*)?");
  // Such as jdbc:aws-wrapper:postgresql://, jdbc:otel:postgresql:// or jdbc:p6spy:postgresql://.
  private static final Pattern OTHER_DRIVER =
      Pattern.compile("(jdbc:(?!postgresql:)[\\w.-]+:)(?:[^?]*?//(?:[^?]*@)?([^?;]*))?.*");

  final String jdbcUrl;

  /** Where it points, fit to show. */
  final String address;

  final @Nullable String user;
  final @Nullable String password;

  private DatabaseUrl(
      String jdbcUrl, String address, @Nullable String user, @Nullable String password) {
    this.jdbcUrl = jdbcUrl;
    this.address = address;
    this.user = user;
    this.password = password;
  }

  /** Reads libpq's form, or any JDBC URL. What the driver can judge is left to it. */
  public static DatabaseUrl parse(String given) {
    String text = given.strip();
    Matcher other = OTHER_DRIVER.matcher(text);
    if (other.matches()) {
      return new DatabaseUrl(text, Objects.toString(other.group(2), other.group(1)), null, null);
    }
    Matcher local = WITHOUT_HOST.matcher(text);
    if (local.matches()) {
      return new DatabaseUrl(text, "/" + local.group(1), null, null);
    }
    // The driver would log a URL whose hosts it cannot read, with its password.
    Matcher url = URL.matcher(text);
    if (!url.matches() || !HOSTS.matcher(url.group(3)).matches()) {
      throw malformed();
    }
    String address = url.group(3) + "/" + Objects.toString(url.group(4), "");
    return new DatabaseUrl(
        "jdbc:postgresql://" + address + Objects.toString(url.group(5), ""),
        address,
        decode(url.group(1)),
        decode(url.group(2)));
  }

  boolean hasUser() {
    return user != null || hasParameter("user");
  }

  boolean hasPassword() {
    return password != null || hasParameter("password");
  }

  private boolean hasParameter(String name) {
    return jdbcUrl.contains("?" + name + "=") || jdbcUrl.contains("&" + name + "=");
  }

  /** The name of the class of the driver that accepts it. */
  String driver() {
    Matcher other = OTHER_DRIVER.matcher(jdbcUrl);
    if (!other.matches()) {
      if (Driver.parseURL(jdbcUrl, null) == null) {
        throw malformed();
      }
      return Driver.class.getName();
    }
    try {
      return DriverManager.getDriver(jdbcUrl).getClass().getName();
    } catch (SQLException e) {
      throw new BackstopException(
          "No driver accepts this %s URL. Put its driver on the class path (for redrive-cli and consumer-service, in BACKSTOP_CLASSPATH), or write jdbc:postgresql://HOST:PORT/DATABASE."
              .formatted(other.group(1)));
    }
  }

  private static @Nullable String decode(@Nullable String part) {
    try {
      return part == null ? null : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static BackstopException malformed() {
    return new BackstopException(
        "The database URL is malformed. Write jdbc:postgresql://HOST:PORT/DATABASE?user=USER or postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded.");
  }
}
