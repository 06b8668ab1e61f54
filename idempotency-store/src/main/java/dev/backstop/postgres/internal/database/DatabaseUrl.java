package dev.backstop.postgres.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.BackstopException;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database URL, read without ever repeating it: it may hold a password. */
public final class DatabaseUrl {
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:postgresql|postgres|postgresql)://(?:([^:/?@]*)(?::([^/?]*))?@)?([^/?@]+)(?:/([^/?@]*))?(\\?.*)?");
  private static final Pattern HOSTS =
      Pattern.compile("(?:(?:\\[[^\\]]+]|[^:,\\s]+)(?::\\d{1,5})?(?:,|$))+");

  final String jdbcUrl;
  final String address;
  final @Nullable String user;
  final @Nullable String password;

  private DatabaseUrl(
      String address, String query, @Nullable String user, @Nullable String password) {
    this.jdbcUrl = "jdbc:postgresql://" + address + query;
    this.address = address;
    this.user = user;
    this.password = password;
  }

  /** Reads the JDBC form or libpq's. */
  public static DatabaseUrl parse(String text) {
    Matcher url = URL.matcher(text.strip());
    if (!url.matches() || !HOSTS.matcher(url.group(3)).matches()) {
      throw malformed();
    }
    return new DatabaseUrl(
        url.group(3) + "/" + Objects.toString(url.group(4), ""),
        Objects.toString(url.group(5), ""),
        decode(url.group(1)),
        decode(url.group(2)));
  }

  private static @Nullable String decode(@Nullable String part) {
    try {
      return part == null ? null : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  static BackstopException malformed() {
    return new BackstopException(
        "The database URL is malformed. Write jdbc:postgresql://HOST:PORT/DATABASE?user=USER or postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded.");
  }
}
