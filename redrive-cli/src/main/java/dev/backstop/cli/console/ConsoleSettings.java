package dev.backstop.cli.console;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a console is reached, and what it may do.
 *
 * @param tokenConfigured whether the token was chosen by a person, and so may be shared
 * @param hosts the names, besides localhost and IP addresses, that requests may be addressed to
 * @param operator who started it
 */
public record ConsoleSettings(
    InetAddress bind,
    int port,
    String token,
    boolean tokenConfigured,
    Set<String> hosts,
    String operator,
    boolean readOnly) {
  /** The variable of the environment that configures a token. */
  public static final String TOKEN_VARIABLE = "BACKSTOP_CONSOLE_TOKEN";

  private static final Pattern TOKEN = Pattern.compile("[!-~]{16,512}");

  /**
   * Checks the settings, and draws a token if none is configured.
   *
   * @throws IllegalArgumentException naming the remedy
   */
  public static ConsoleSettings of(
      InetAddress bind,
      int port,
      @Nullable String token,
      List<String> hosts,
      String operator,
      boolean readOnly) {
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException("--port must be from 0 to 65535, not " + port);
    }
    if (token == null && !bind.isLoopbackAddress()) {
      throw new IllegalArgumentException(
          "other machines could reach %s; set %s to a secret, or leave out --bind"
              .formatted(bind.getHostAddress(), TOKEN_VARIABLE));
    }
    if (token != null && !TOKEN.matcher(token).matches()) {
      throw new IllegalArgumentException(
          TOKEN_VARIABLE
              + " must be 16 to 512 ASCII characters without spaces; 'openssl rand -hex 24' makes one");
    }
    return new ConsoleSettings(
        bind,
        port,
        token == null ? Tokens.random() : token,
        token != null,
        hosts.stream().map(AccessCheck::hostName).collect(Collectors.toSet()),
        operator,
        readOnly);
  }

  /** Where a browser on this machine finds the console. */
  String address(int boundPort) {
    String host = bind.getHostAddress();
    if (bind.isAnyLocalAddress()) {
      host = "localhost";
    } else if (bind instanceof Inet6Address) {
      host = "[" + host + "]";
    }
    return "http://" + host + ":" + boundPort + "/";
  }

  @Override
  public String toString() {
    return "console settings"; // never the token
  }
}
